/** The WebAssembly module, which is fetched and compiled once for all workers. */

import url from "../../generated/lifework_web_bg.wasm?url";

/** What a worker needs in order to start. */
export interface Setup {
  module: WebAssembly.Module;
  memoryLimit: number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the engine could not be downloaded (status ${response.status})`);
  // Compiling from the stream would need the server to know the type of a .wasm file.
  return WebAssembly.compile(await response.arrayBuffer()).catch(() => {
    throw new Error("this browser cannot run the engine, which needs WebAssembly with SIMD; try a newer one");
  });
}

export async function setup(): Promise<Setup> {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return { module: await (compiled ??= compile()), memoryLimit: Math.min(1, gigabytes / 4) * 2 ** 30 };
}
