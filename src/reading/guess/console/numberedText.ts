import { readPrinted } from './printedLine';

const ITEM = /^[\s#*]*Step (\d+)(?![\d/])[\s:.*]*/;
const SENTENCE = /[a-z] (?:[a-z]+ ){2}\w+[.?](?!\S)/;

/** A model's answer numbers its steps too: from 1, among sentences. It is made anew after each score. */
export class NumberedText {
  private items = 0;
  private hasSentence = false;

  /** The line without its "Step 2:", if that only numbers the text. */
  take(line: string): string {
    const [item = '', number] = ITEM.exec(line) ?? [];
    // What a script says before a bare first heading shows nothing.
    this.hasSentence = (this.hasSentence && line.trim() !== 'Step 1') || SENTENCE.test(line);
    const isNext = Number(number) === this.items + 1 || number === '1';
    if (!isNext || (this.items === 0 && readPrinted(line)?.hasScore)) return line;
    this.items = Number(number);
    return this.hasSentence ? line.slice(item.length) : line;
  }

  /** Whether a step that was taken for a heading has proved to be an item. */
  holds(step: unknown): boolean {
    return this.hasSentence && step !== 0 && Number(step) <= this.items;
  }
}
