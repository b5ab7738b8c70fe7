import { type Document, readDocuments } from "../documents/read_documents.ts";
import type { Finding } from "../model/finding.ts";
import { type Declaration, readDeclaration } from "./read_declaration.ts";
import { compact } from "./read_values.ts";
import { asFragment } from "./recognise.ts";

/** What one file declares. It depends on that file alone, so a base can share it with the head. */
export interface DeclarationFile {
  readonly file: string;
  readonly declarations: readonly Declaration[];
  readonly findings: readonly Finding[];
  /** A document could not be read at all, so a name that seems undeclared may be declared in it. */
  readonly hasLostDocuments: boolean;
}

export function readDeclarationFile(file: string, text: string): DeclarationFile {
  const { documents, problems: findings } = readDocuments(file, text);
  let hasLostDocuments = findings.length > 0;
  const passedOver: Document[] = [];
  const declarations = compact(documents.map(({ value, place }) => {
    const before = findings.length;
    const declaration = readDeclaration(value, place, findings);
    if (declaration !== undefined) return declaration;
    if (findings.length > before) hasLostDocuments = true;
    else passedOver.push({ value, place });
  }));
  for (const { value, place } of declarations.length > 0 ? passedOver : []) {
    const fragment = asFragment(value, place);
    if (fragment !== undefined) findings.push(fragment);
  }
  return { file, declarations, findings, hasLostDocuments };
}
