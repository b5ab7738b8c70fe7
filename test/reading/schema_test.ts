import assert from "node:assert/strict";
import { compileSchemas, TARGET } from "../../scripts/compile_schemas.ts";
import { listBuiltIn, readBuiltIn } from "../../src/builtin.ts";
import { readDeclarationFile } from "../../src/declarations/read_file.ts";

Deno.test("the compiled schemas are those of schema.ts", () => {
  for (const [name, code] of Object.entries(compileSchemas())) {
    assert.ok(Deno.readTextFileSync(new URL(name, TARGET)) === code, "run deno task schemas");
  }
});

Deno.test("the built-in policies are valid", () => {
  for (const name of listBuiltIn("policies")) {
    const { declarations, findings } = readDeclarationFile(name, readBuiltIn(`policies/${name}`));
    assert.deepEqual([declarations.length > 0, findings], [true, []]);
  }
});
