// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\))/g;

export const stripAnsi = (text: string): string => (text.includes('\u001b') ? text.replace(SEQUENCE, '') : text);

/** Drops cursor movement, titles and links. */
export const keepOnlyColours = (text: string): string =>
  text.replace(SEQUENCE, (code) => (/^.\[.*m$/.test(code) ? code : ''));
