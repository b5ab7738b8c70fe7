/** Answers a shell in Cobra's completion protocol. The library's own answers would turn off the completion of paths. */
import { ShellCompDirective } from "@bomb.sh/tab";
import type { Argument, Command, Option } from "commander";
import { type Candidate, clusterCandidates, declaredCandidates } from "./completion_names.ts";

const PATH = /\b(DIR|FILE|FOLDER|PATH)\b/;
/** Elsewhere a NAME or a KEY is something else, such as the key of a label. */
const READS_NAMES = /^(explain|edit|fit)$/;

/** The last of `words` is the one being typed. */
export async function answerFor(program: Command, words: readonly string[]): Promise<string> {
  const { ShellCompDirectiveDefault, ShellCompDirectiveNoFileComp, ShellCompDirectiveNoSpace } = ShellCompDirective;
  const all = rejoined(words);
  const typed = all.at(-1) ?? "";
  const candidates = (await candidatesFor(program, all.slice(0, -1), typed))?.filter(([word]) =>
    word.startsWith(typed)
  );
  if (candidates === undefined) return `:${ShellCompDirectiveDefault}\n`;
  const lines = [...new Map(candidates.map(([word, about = ""]) => [word, `${word}\t${about}\n`])).values()];
  const goesOn = candidates.length > 0 && candidates.every(([word]) => /[=/]$/.test(word));
  return `${lines.join("")}:${ShellCompDirectiveNoFileComp | (goesOn ? ShellCompDirectiveNoSpace : 0)}\n`;
}

/** Bash makes three words of `cpu=4` and of `--dir=prod`. A flag and its value become two words here. */
function rejoined(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const [i, word] of words.entries()) {
    const continues = word === "=" || (words[i - 1] === "=" && word !== "");
    joined.push(continues ? (joined.pop() ?? "") + word : word);
  }
  return joined.flatMap((word, i) => {
    // The other shells replace the whole of the word that is being typed, so that stays in one piece.
    const isWhole = i === joined.length - 1 && word === words.at(-1);
    return isWhole ? word : /^(--[-\w]+)=(.*)$/s.exec(word)?.slice(1) ?? word;
  });
}

/** Returns undefined if the word is a path, which the shell completes itself. */
async function candidatesFor(
  program: Command,
  words: readonly string[],
  typed: string,
): Promise<Candidate[] | undefined> {
  const help = program.createHelp();
  let [command, before] = [program, words];
  for (let next; (next = command.commands.find((each) => each.name() === before[0]));) {
    [command, before] = [next, before.slice(1)];
  }
  const dir = before.includes("--dir") ? before[before.lastIndexOf("--dir") + 1] : undefined;
  const valuesFor = async ({ argChoices = [] }: Option | Argument, usage: string): Promise<Candidate[] | undefined> => {
    if (PATH.test(usage)) return undefined;
    const declared = READS_NAMES.test(words[0]!) ? await declaredCandidates(usage, typed, dir) : undefined;
    // `explain` takes DIR in place of KEY.
    return declared ?? (words[0] === "explain" && usage === "KEY" ? undefined : argChoices.map((choice) => [choice]));
  };
  const takesValue = (word: string | undefined): Option | undefined =>
    command.options.find(({ long, short, required }) => required && word !== undefined && [long, short].includes(word));
  const option = takesValue(before.at(-1));
  const given = before.filter((word, i) => !/^-./.test(word) && !takesValue(before[i - 1]));
  if (option?.flags === "--cluster <NAME>") {
    const at = command.registeredArguments.findIndex((argument) => argument.name() === "DIR");
    return await clusterCandidates(dir ?? given[at]);
  }
  if (option !== undefined) return await valuesFor(option, /<(.*)>/.exec(option.flags)![1]!);
  if (typed.startsWith("-")) return help.visibleOptions(command).map(({ long, description }) => [long!, description]);
  if (command.commands.length > 0) {
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  }

  const argument = command.registeredArguments[given.length] ??
    command.registeredArguments.find(({ variadic }) => variadic);
  return argument === undefined ? [] : await valuesFor(argument, argument.name());
}
