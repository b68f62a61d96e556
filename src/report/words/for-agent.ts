/** The commands and flags with which the user sets a block aside. */
const LIFTS_A_BLOCK = /\bcouncil (waive|override|audit label|phase resume)\b|--(override|adr|accept-new-waivers)\b/;
const SENTENCE_END = /(?<=[.!?])(?= +[A-Z])/;

const LEFT_TO_THE_USER = 'Only the user can set this aside.';

/** Council's own words without the sentences that tell how to lift a block. The run's report keeps them for the user. */
export function forAgent(text: string): string {
  return withoutLifting(text, LEFT_TO_THE_USER);
}

/** The same, with `instead` in their place. */
export function withoutLifting(text: string, instead = ''): string {
  return text
    .split('\n')
    .map((line) => {
      if (!LIFTS_A_BLOCK.test(line)) return line;
      const kept = line.split(SENTENCE_END).filter((sentence) => !LIFTS_A_BLOCK.test(sentence));
      return `${kept.join('')} ${instead}`.trim();
    })
    .join('\n');
}
