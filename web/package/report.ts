/** Centipawns, or moves to mate, for the side to move. A side that is mated has `mate` 0 or less. */
export type Score = { cp: number; mate?: undefined } | { mate: number; cp?: undefined };

export interface Line {
  score: Score;
  /** Set if the score is only a bound on the value. */
  bound?: "lower" | "upper";
  depth: number;
  /** In UCI notation. There are none only if the position has none. */
  moves: string[];
}

export interface Report {
  /** The move to play, or `null` if there is no legal one. */
  move: string | null;
  /** That move's line, and then the others from best to worst. */
  lines: Line[];
  nodes: number;
  milliseconds: number;
}

export const EMPTY_REPORT: Report = { move: null, lines: [], nodes: 0, milliseconds: 0 };

/** The report after one more `info` line, or `undefined` if that has no score. */
export function updated(report: Report, info: string): Report | undefined {
  const [head = "", pv] = info.split(" pv ");
  const field = (name: string) => head.match(` ${name} (-?\\d+)`)?.[1];
  const number = (name: string) => Number(field(name) ?? 0);
  if (!head.startsWith("info depth") || !head.includes(" score ")) return undefined;
  const bound = (["lower", "upper"] as const).find((side) => head.includes(`${side}bound`));
  const line: Line = {
    score: field("cp") ? { cp: number("cp") } : { mate: number("mate") },
    ...(bound && { bound }),
    depth: number("depth"),
    moves: pv?.split(" ") ?? [],
  };
  const lines = [...report.lines];
  lines[Math.max(number("multipv"), 1) - 1] = line;
  const move = lines[0]?.moves[0] ?? null;
  return { move, lines, nodes: number("nodes"), milliseconds: number("time") };
}
