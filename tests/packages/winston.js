const fs = require("fs");
const { tmpdir } = require("os");
const { createLogger, format, transports } = require("winston");

const root = fs.mkdtempSync(`${tmpdir()}/winston-`);
const file = new transports.File({ filename: `${root}/logs/a.log`, level: "warn", format: format.json() });
const logger = createLogger({
  format: format.combine(format.errors(), format.splat()),
  defaultMeta: { service: "shop" },
  transports: [new transports.Console({ format: format.simple() }), file],
});
logger.info("sold %d of %s", 3, "tea");
logger.debug("hidden");
logger.child({ order: 7 }).warn("late");
logger.error(new Error("lost"));
logger.end();
process.on("exit", () => {
  console.log(fs.readFileSync(`${root}/logs/a.log`, "utf8"));
  fs.rmSync(root, { recursive: true });
});
