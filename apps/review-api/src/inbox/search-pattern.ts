const escaped = (text: string): string => text.replace(/[^\w\u0080-\uffff]/g, '\\$&');

/** The ways that JSON writers spell one character: Python escapes all but ASCII, Go `<` and `&`, and PHP `/`. */
function spellings(character: string): string[] {
  if (/\w/.test(character)) return [character];
  return [...new Set([character, character.toLowerCase(), character.toUpperCase()])].flatMap((cased) => [
    JSON.stringify(cased).slice(1, -1),
    cased.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ...(cased === '/' ? ['\\/'] : []),
  ]);
}

/** For PostgreSQL's `~*`: finds a word in the values, but not the keys, of JSON as it was sent. */
export function searchPattern(word: string): string {
  const characters = [...word].map((character) => `(?:${spellings(character).map(escaped).join('|')})`);
  // The look ahead for a key's end is bounded, or a huge key would take quadratic time.
  return `${characters.join('')}(?![^"\\\\]{0,40}"\\s*:)`;
}
