#!/usr/bin/env node
import "./load-node.js";
import { main } from "../cli/main.js";

process.exitCode = await main(process.argv.slice(2));
