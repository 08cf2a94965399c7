/** The WebAssembly modules, each of which is fetched and compiled once for all workers. */

import { fetchBytes } from "./download";

/** What a worker needs in order to start. */
export interface Setup {
  module: WebAssembly.Module;
  memoryLimit: number;
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

async function compile(url: string): Promise<WebAssembly.Module> {
  // Compiling from the stream would need the server to know the type of a .wasm file.
  return WebAssembly.compile(await fetchBytes(url, "the engine")).catch(() => {
    throw new Error("this browser cannot run the engine, which needs WebAssembly with SIMD; try a newer one");
  });
}

export async function setup(url: string): Promise<Setup> {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  const module = compiled.get(url) ?? compile(url);
  compiled.set(url, module);
  // A download that has failed is tried again when it is next needed.
  module.catch(() => compiled.delete(url));
  return { module: await module, memoryLimit: Math.min(1, gigabytes / 4) * 2 ** 30 };
}
