import { spawn } from "#spawn";
import type { Channel } from "./messages.js";
import { EMPTY_REPORT, type Report, updated } from "./report.js";

export interface Search {
  /** The start position if it is left out. */
  fen?: string;
  /** Played from there, in UCI notation. */
  moves?: readonly string[];
  /** Allows Chess960's castling rights, and writes castling as the king taking its rook. */
  chess960?: boolean;
  depth?: number;
  nodes?: number;
  /** In milliseconds. The first limit to be reached ends the search. */
  movetime?: number;
  /** How many lines to find, each with another first move. */
  lines?: number;
  /** Ends the search, which then resolves with the best that it has found. */
  signal?: AbortSignal;
  onProgress?: (report: Report) => void;
}

export interface Play extends Search {
  /** A level from 500 to 3200. Without it the engine plays at full strength. */
  elo?: number;
}

const FULL_STRENGTH_MILLISECONDS = 1000;
/** A level is limited by nodes. This only spares a slow device. */
const LEVEL_MILLISECONDS = 10_000;
const REFUSAL = "info string ERROR ";

/** An engine in a Worker of its own. Calls may overlap, and are served in order. */
export class Engine {
  #channel: Channel;
  #last: Promise<unknown> = Promise.resolve();
  #hear?: (line: string) => void;
  #reject?: (error: Error) => void;
  #failure?: Error;

  constructor() {
    this.#channel = spawn({
      message: (line) => this.#hear?.(line ?? ""),
      failure: (error) => this.#fail(error),
    });
  }

  /** Searches at full strength. With no limit it goes on until its `signal` is aborted. */
  analyse(search: Search = {}): Promise<Report> {
    return this.#search(search, { UCI_AnalyseMode: true });
  }

  /** Chooses a move for a game. With no limit it takes a second, or what its level needs. */
  play({ elo, ...search }: Play = {}): Promise<Report> {
    const isLevel = isGiven(elo);
    if (!isGiven(search.depth ?? search.nodes ?? search.movetime)) {
      search.movetime = isLevel ? LEVEL_MILLISECONDS : FULL_STRENGTH_MILLISECONDS;
    }
    const level = { UCI_LimitStrength: isLevel, UCI_Elo: elo ?? 1500 };
    return this.#search(search, { UCI_AnalyseMode: false, ...level });
  }

  /** Sets a UCI option, such as `Hash`. Those that a search's own fields stand for do not last. */
  setOption(name: string, value: string | number | boolean = ""): Promise<void> {
    return this.#inTurn(() => this.#tell(settings({ [name]: value })));
  }

  /** Forgets all that earlier searches learnt. */
  newGame(): Promise<void> {
    return this.#inTurn(() => this.#tell(["ucinewgame"]));
  }

  /** Ends the Worker, which would keep Node running. Calls that are not done are rejected. */
  quit(): void {
    this.#fail(new Error("the engine has quit"));
  }

  #search(search: Search, options: Record<string, unknown>): Promise<Report> {
    const { fen, moves = [], chess960 = false, lines = 1, signal, onProgress } = search;
    const { depth, nodes, movetime } = search;
    const limits = Object.entries({
      depth,
      nodes,
      movetime: movetime && Math.ceil(movetime),
    }).filter(([, n]) => isGiven(n));
    const start = isGiven(fen) ? `fen ${fen}` : "startpos";
    const position = `position ${start} moves ${moves.join(" ")}`;
    const stop = () => this.#channel.send("stop");
    return this.#inTurn(async () => {
      // The old position may be unfit for the new kind of castling.
      const setup = settings({ ...options, UCI_Chess960: chess960, MultiPV: lines });
      await this.#tell(["position startpos", ...setup, position]);
      let report = EMPTY_REPORT;
      const go = ["go", ...limits.flat()].join(" ");
      signal?.addEventListener("abort", stop);
      await this.#ask(signal?.aborted ? [go, "stop"] : [go], "bestmove", (line) => {
        const next = updated(report, line);
        // The lines come in batches, which are smaller than was asked only if the moves are too few.
        const endsBatch = [lines, report.lines.length].some((n) => line.includes(` multipv ${n} `));
        report = next ?? report;
        if (endsBatch) onProgress?.(report);
      }).finally(() => signal?.removeEventListener("abort", stop));
      return report;
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }

  #tell(commands: string[]): Promise<void> {
    return this.#ask([...commands, "isready"], "readyok");
  }

  /** Settles at the line that begins with `end`, so that the next call hears none of this one's. */
  #ask(commands: string[], end: string, onLine?: (line: string) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      let refusal: Error | undefined;
      this.#reject = reject;
      this.#hear = (line) => {
        if (line.startsWith(REFUSAL)) refusal ??= new Error(line.slice(REFUSAL.length));
        else if (!line.startsWith(end)) onLine?.(line);
        else if (refusal) reject(refusal);
        else resolve();
      };
      // A line end in the caller's text must not begin a command.
      for (const command of commands) this.#channel.send(command.replace(/[\r\n]/g, " "));
    });
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#hear = undefined;
    this.#reject?.(error);
    this.#channel.terminate();
  }
}

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}

function settings(options: Record<string, unknown>): string[] {
  return Object.entries(options).map(([name, value]) => `setoption name ${name} value ${value}`);
}
