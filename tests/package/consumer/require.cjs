const { load } = require("tokenway");
const port = require("tokenway/port");
const { runProcess } = require("./run-process.mjs");

console.log(runProcess({ load, ...port }));
