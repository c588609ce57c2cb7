// PGN, read and reviewed by the engine's own code. Each call has a Worker of its own.

import { spawn } from "#spawn";
import type { Program } from "./host.js";

export interface Games {
  /** Each in PGN's export format. A FEN becomes a game without moves. */
  games: string[];
  /** What could not be read, with its place and cause. */
  faults: string[];
}

export interface ReviewProgress {
  /** From 1. */
  game: number;
  games: number;
  searched: number;
  /** Of this game. It grows a little towards the end, as verdicts are checked. */
  searches: number;
}

export interface ReviewOptions {
  /** The side that the board is seen from. */
  side?: "white" | "black";
  /** Ends the review, which then resolves with the games that it has finished. */
  signal?: AbortSignal;
  onProgress?: (progress: ReviewProgress) => void;
}

export interface Review {
  /** What `derakht review --html` writes, or `null` if it was ended before a game was finished. */
  page: string | null;
  faults: string[];
}

/** `News` in `src/npm/games.rs`. */
type News = Partial<{ fault: string; pgn: string; progress: ReviewProgress; page: string }>;

const MOST_MEBIBYTES = 8;

/** Reads PGN or FEN as people save it. It is rejected if nothing can be read. */
export async function readGames(input: string | Blob): Promise<Games> {
  const { games, faults } = await work("read_games", input, {});
  if (games.length === 0) throw refusal(faults);
  return { games, faults };
}

/** Finds where games went wrong. It is rejected if no game can be read. */
export async function review(pgn: string | Blob, options: ReviewOptions = {}): Promise<Review> {
  const { page, faults } = await work("review", pgn, options);
  if (page === null && !options.signal?.aborted) throw refusal(faults);
  return { page, faults };
}

function refusal([first]: string[]): Error {
  return new Error(first ?? "it holds no game");
}

async function work(
  program: Program,
  input: string | Blob,
  { side, signal, onProgress }: ReviewOptions,
): Promise<Games & Review> {
  const file = new Blob([input]);
  if (file.size > MOST_MEBIBYTES << 20) throw new Error(`it is larger than ${MOST_MEBIBYTES} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const result: Games & Review = { games: [], faults: [], page: null };
  return new Promise((resolve, reject) => {
    const stop = () => channel.send("stop");
    const end = (error?: Error) => {
      signal?.removeEventListener("abort", stop);
      channel.terminate();
      if (error) reject(error);
      else resolve(result);
    };
    const channel = spawn({
      failure: end,
      message(line) {
        if (line === null) return end();
        const { fault, pgn, progress, page }: News = JSON.parse(line);
        if (fault) result.faults.push(fault);
        if (pgn) result.games.push(pgn);
        if (page) result.page = page;
        if (progress) onProgress?.(progress);
      },
    });
    channel.send({ program, argument: Number(side !== "black") });
    channel.send(bytes);
    channel.send(null);
    if (signal?.aborted) stop();
    else signal?.addEventListener("abort", stop);
  });
}
