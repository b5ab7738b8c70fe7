/** What no tuning of allot can take away: reading and parsing the estate in the working directory, and nothing else. */
import { parseEvents } from "js-yaml";

for (const group of Deno.readDirSync("tenants")) {
  for (const { name } of Deno.readDirSync(`tenants/${group.name}`)) {
    parseEvents(Deno.readTextFileSync(`tenants/${group.name}/${name}`), {});
  }
}
JSON.parse(Deno.readTextFileSync("usage.json"));
Deno.exit();
