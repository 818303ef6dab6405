// Numbers, times and names as people say them.

const UNITS = [
  { name: "day", letter: "D", milliseconds: 86_400_000 },
  { name: "hour", letter: "H", milliseconds: 3_600_000 },
  { name: "minute", letter: "M", milliseconds: 60_000 },
  { name: "second", letter: "S", milliseconds: 1000 },
];

export { UNITS as TIME_UNITS };

const CLOCK = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium", timeZone: "UTC" });

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const clockTime = (time: number) => CLOCK.format(time).replace(/:00$/, "");

/** `userTask` becomes "User task". */
export const spelledOut = (camelCase: string) =>
  camelCase.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/^./, (it) => it.toUpperCase());

function partsOf(milliseconds: number) {
  let rest = milliseconds;
  return UNITS.map((unit) => {
    const count = unit.letter === "S" ? rest / 1000 : Math.floor(rest / unit.milliseconds);
    rest -= count * unit.milliseconds;
    return { ...unit, count };
  }).filter(({ count }) => count > 0);
}

export function spokenDuration(milliseconds: number): string {
  const parts = partsOf(milliseconds).map(({ count, name }) => counted(count, name));
  return parts.join(" ") || "no time";
}

export function isoDuration(milliseconds: number): string {
  const parts = partsOf(milliseconds).map(({ count, letter }) => `${count}${letter}`);
  const days = parts[0]?.endsWith("D") ? parts.shift() : "";
  return days && parts.length === 0 ? `P${days}` : `P${days}T${parts.join("") || "0S"}`;
}

/** The reverse of `isoDuration`. Any other form, as in an imported scenario, stays as it is. */
export function spokenIso(duration: string): string {
  const counts = /^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$/.exec(duration)?.slice(1);
  if (!counts) return duration;
  return spokenDuration(UNITS.reduce((sum, unit, index) => sum + unit.milliseconds * Number(counts[index] ?? 0), 0));
}
