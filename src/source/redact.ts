/** Hides the user, password and query of every URL in a text. */
export function redact(text: string): string {
  return text.replace(/(?<=:\/\/)(?!\/)\S*@/g, "***@").replace(/(?<=:\/\/[^\s?]{1,2000})\?[^\s'"]+/g, "?***");
}
