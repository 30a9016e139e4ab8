// Controls, format and direction marks, fillers, lone surrogates, and spaces that pass for the ordinary one.
const HIDDEN = /(?!\r\n|[\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;

// A joiner or selector inside an emoji is visible: it changes the picture.
const EMOJI =
  /\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?){0,3}/u;

const EMOJI_OR_HIDDEN = new RegExp(`${EMOJI.source}|(${HIDDEN.source})`, 'gu');

export interface Run {
  text: string;
  hidden: boolean;
}

/** Splits text into what can be seen and what cannot. Joined again, the runs are the text. */
export function splitHidden(text: string): Run[] {
  const runs: Run[] = [];
  let end = 0;
  for (const { 1: character, index } of text.matchAll(EMOJI_OR_HIDDEN)) {
    if (character === undefined) continue;
    if (index > end) runs.push({ text: text.slice(end, index), hidden: false });
    const last = runs.at(-1);
    if (last?.hidden) last.text += character;
    else runs.push({ text: character, hidden: true });
    end = index + character.length;
  }
  return end < text.length ? [...runs, { text: text.slice(end), hidden: false }] : runs;
}

export function hasHidden(text: string): boolean {
  return HIDDEN.test(text) && splitHidden(text).some(({ hidden }) => hidden);
}

/** `U+200B U+202E` */
export function codePoints(text: string): string {
  return [...text]
    .map((character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`)
    .join(' ');
}

/** For places that take no markup, such as a tooltip or an option. */
export function spellHidden(text: string): string {
  return splitHidden(text)
    .map((run) => (run.hidden ? `[${codePoints(run.text)}]` : run.text))
    .join('');
}
