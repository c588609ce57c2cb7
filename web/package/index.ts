export { Engine, type Play, type Search } from "./engine.js";
export * from "./games.js";
export type { Line, Report, Score } from "./report.js";
