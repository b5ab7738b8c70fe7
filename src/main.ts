import { run } from "./cli/program.ts";

await run(Deno.args);
