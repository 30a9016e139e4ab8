export function heading(text) {
  console.log(`\n${text}\n${'-'.repeat(text.length)}`);
}

export function say(who, text) {
  console.log(`${who.padEnd(15)} ${text}`);
}
