/** Yes or no, as people and programs write them. Undefined for any other text. */
export function truthOf(text: string): boolean | undefined {
  if (/^(?:1(?:[.,]0+)?|true|t|yes|y|on)$/i.test(text)) return true;
  if (/^(?:0(?:[.,]0+)?|false|f|no|n|off)$/i.test(text)) return false;
  return undefined;
}
