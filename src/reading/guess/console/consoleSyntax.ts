import { isKnownSet, isScoreName, isStepName, plainName } from '../../lexicon/columns';
import { isBareMetric, namesMetric } from '../../lexicon/metrics';
import { namesSplit } from '../../lexicon/sets';
import { asFlag, type Source } from '../../reading';
import { refusal, type LogContent, type LogProblem } from '../../../logs/format';
import { readRecords } from '../../../logs/json/document';
import type { JsonObject } from '../../../logs/json/parseJson';
import { putRecord, withKeys } from '../records';
import { describeEnding, judgeEnding, VALUES_COMPARED } from '../../../logs/lines/cutShort';
import { INCOMPLETE, type LineSyntax } from '../../../logs/lines/lineReader';
import { problemAt, ProblemList } from '../../../logs/problemList';
import type { KeyHint } from '../../../logs/run';
import { KNOWN, Sheet, type Dialect } from '../../../logs/sheet/sheet';
import { announcedIn } from './headings';
import { NumberedText } from './numberedText';
import { EVALUATION_KEY, onSet, printedHeader, printedRow, readPrinted, terseLine } from './printedLine';
import type { PrintedLine } from './printedLine';

const FORMAT = 'console';
/** The Trainer ends by printing its last scores again, rounded and aligned. */
const CLOSING_BLOCK = /^ {2}\S+ += /;
/** torchvision's "Test: [ 10/196]" has running means, and the result follows, often with no name. */
const EVALUATION_BATCH = /\b(Test|Val|Validation|Eval):? +(?:([\w.-]+) +)?\[ *\d+\/\d+\]/;
/** "Epoch: [3][ 10/5005]" */
const TRAINING_BATCH = /\d\]\s*(?:(?:batch|iter|step):? ?)?\[ *\d+[/-] *\d+\]/i;
const NO_SET = /loss|best|macro|micro|weighted|balanced/;
/** The step of evaluations that print none: the first is 1, the next 2. */
const COUNT = 'evaluation';
/** What the keys of llm.c and build-nanogpt are, which are too short to say. */
const TERSE_KEYS: [RegExp, KeyHint][] = [
  [/^(trl|train)$/, { set: 'train', metric: 'loss', role: 'train' }],
  [/^(tel|val)$/, { set: 'val', metric: 'loss', role: 'in-domain' }],
  [/^(eval|hella)$/, { set: 'hellaswag', metric: 'acc_norm' }],
];

interface Tail {
  printed?: PrintedLine;
  cut?: { key: string; ending: string };
}

/** What a training script printed. Most lines are no records, and that is no problem. */
export class ConsoleSyntax implements LineSyntax {
  readonly sheet = new Sheet();
  readonly problems = new ProblemList();
  /** Settings, warnings and the frames of progress bars come before the first score, however many. */
  readonly patience = Infinity;
  /** Scores with no set in their name that are printed for batches of training. */
  private readonly trainingKeys = new Set<string>();
  /** A script that scores one model prints no step, and each score once. Undefined once this is no such script. */
  private single?: JsonObject = {};
  private readonly evaluations = new Map<string, number>();
  /** The epoch or step of the last heading. */
  private heading?: JsonObject;
  /** The step of the last line that had one. */
  private progress?: JsonObject;
  /** The set that the lines are about, from its announcement until training goes on. */
  private section?: string;
  private isSectionUnsure?: boolean;
  /** The sections that hold the scores of a single evaluation, each with whether it may be no set. */
  private readonly scoredSections = new Map<string | undefined, boolean | undefined>();
  private numbered = new NumberedText();
  private columns?: string[];
  private printsDomainBed = false;
  private isTerse = false;
  private unplaced = 0;
  /** The first line with a sure score that had no place. */
  private firstScore?: { name: string; text: string };
  private running = 0;
  /** The latest values of each key, as printed. */
  private readonly recent = new Map<string, string[]>();

  take(whole: string, line: number): void {
    const text = this.numbered.take(whole);
    if (this.numbered.holds(this.heading?.step)) this.heading = undefined;
    const { heading, set: announced, isUnsure } = announcedIn(text);
    if (announced) this.isSectionUnsure = isUnsure;
    if (heading || announced) this.section = announced;
    if (heading) return void (this.heading = heading);
    const [, split, set] = EVALUATION_BATCH.exec(text) ?? [];
    if (split) {
      this.running += Object.keys(readPrinted(text)?.record ?? {}).filter(namesMetric).length;
      this.section = set ? `${split} ${set}` : (this.section ?? split);
      return;
    }
    this.printsDomainBed ||= /env\d+_(in|out)_acc {2}/.test(text);
    if (this.printsDomainBed) return;
    this.columns = printedHeader(text) ?? this.columns;
    const printed = this.read(text);
    if (!printed?.hasScore) return;
    this.numbered = new NumberedText();
    if (printed.hasStep) {
      this.section = undefined;
      // An epoch's heading holds through its steps, but a step's ends when training goes on.
      if (this.heading && 'step' in this.heading) this.heading = undefined;
      this.progress = Object.fromEntries(Object.entries(printed.record).filter(([key]) => isStepName(key)));
    }
    const row = this.rowOf(printed, text);
    if (!row) return this.takeUnplaced(printed, text);
    putRecord(this.sheet, row, line);
    if (TRAINING_BATCH.test(text))
      for (const key of Object.keys(row)) if (isBareMetric(key)) this.trainingKeys.add(key);
    this.isTerse ||= terseLine(text) !== undefined;
    const [lastKey = '', value] = Object.entries(printed.record).at(-1) ?? [];
    this.recent.set(lastKey, [...(this.recent.get(lastKey) ?? []).slice(1 - VALUES_COMPARED), String(value)]);
    const key = evaluationKey(printed, this.section);
    if (key !== undefined) this.evaluations.set(key, (this.evaluations.get(key) ?? 0) + 1);
  }

  takeTail(text: string, line: number): LogProblem | undefined {
    const { printed, cut } = this.readTail(text, (key) => this.recent.get(key) ?? []);
    const row = printed && this.rowOf(printed, text);
    if (!row) return undefined;
    const lastName = /([\w/]+)\W{1,3}[\d.]+$/.exec(text)?.[1] ?? '';
    if (text.includes('\0') || isStepName(lastName)) return problemAt(line, INCOMPLETE);
    const lost = cut && { [cut.key in row ? cut.key : `${this.section} ${cut.key}`]: undefined };
    putRecord(this.sheet, { ...row, ...lost }, line);
    return cut && describeEnding('cut', cut.ending, line);
  }

  dialect(): Dialect {
    return {
      ...KNOWN,
      format: FORMAT,
      steps: this.progress || this.heading ? [] : [COUNT],
      ignored: /^(evaluation|v_num)$/,
      passedOver: [
        ['printed with no step and no name of a set', this.unplaced],
        ['printed as running means during an evaluation', this.running],
      ],
      keyOf: (key) => ({ key, hint: this.hintFor(key) }),
    };
  }

  withoutRecords(source: Source, tail: string, line: number): LogContent | undefined {
    const { printed, cut } = this.readTail(tail, () => Object.values(this.single ?? {}).map(String));
    const whole = Object.entries(printed?.record ?? {}).filter(([key]) => key !== cut?.key);
    const scores = this.withScores(this.single && { ...this.single }, Object.fromEntries(whole));
    const problems = cut ? [describeEnding('cut', cut.ending, line)] : [];
    const isScore = (key: string): boolean => isScoreName(plainName(key));
    if (scores && Object.keys(scores).some(isScore)) {
      const content = readRecords([this.withoutLoneSection(scores)], source, {
        ...KNOWN,
        format: FORMAT,
        isFinal: true,
      });
      return { ...content, problems: [...content.problems, ...problems] };
    }
    if (scores && cut && isScore(cut.key)) return { format: FORMAT, parts: [], problems };
    if (!this.firstScore) return undefined;
    const template = this.firstScore.text
      // A template with the time in it would fit one line.
      .replace(/^.*\d\d:\d\d:\d\d[\d.,]*/, '')
      .replace(/\d*\.\d+.*/, `{${this.firstScore.name}}`)
      .replace(/\s+/g, ' ')
      .trim();
    const message =
      'It prints a score several times with no step or set, so it was not read. ' +
      `To read it, say ${asFlag({ place: 'line', text: template })}, and --line with {set} or {step} for the line that names each.`;
    return refusal(FORMAT, message);
  }

  whyNoRecords(): string {
    if (this.printsDomainBed)
      return "It repeats DomainBed's results.jsonl, without saying which run a line is from.";
    return 'No line gives both a score and a step or an epoch. To say which lines hold scores, give --line.';
  }

  /** Scores with no step are counted as left out, unless the file proves to be one evaluation. */
  private takeUnplaced(printed: PrintedLine, text: string): void {
    if (!CLOSING_BLOCK.test(text)) this.unplaced += Object.keys(printed.record).filter(namesMetric).length;
    this.single = this.withScores(this.single, printed.record);
    if (this.single) this.scoredSections.set(this.section, this.isSectionUnsure);
    const [name = ''] = Object.keys(printed.record);
    if (isScoreName(plainName(name))) this.firstScore ??= { name: plainName(name), text };
  }

  /** Printed answers hold many a lone word. One that heads the only scores tells nothing apart, and names no set. */
  private withoutLoneSection(scores: JsonObject): JsonObject {
    const [[section, isUnsure] = [], second] = this.scoredSections;
    return isUnsure && !second ? withKeys(scores, (key) => key.replace(`${section} `, '')) : scores;
  }

  /** Undefined if a score was there with another value, so that the lines are of several evaluations. */
  private withScores(single: JsonObject | undefined, record: JsonObject): JsonObject | undefined {
    const scores = Object.entries(onSet(record, this.section)).filter(
      ([key]) => namesMetric(key) || isKnownSet(key),
    );
    if (!single || scores.some(([key, value]) => (single[key] ?? value) !== value)) return undefined;
    return Object.assign(single, Object.fromEntries(scores));
  }

  /** A program ends each line that it prints, so a doubt about the last number is enough to call it `cut`. */
  private readTail(text: string, earlier: (key: string) => string[]): Tail {
    const printed = EVALUATION_BATCH.test(text) ? undefined : this.read(text);
    if (!printed?.hasScore) return {};
    const [key = '', value] = Object.entries(printed.record).at(-1) ?? [];
    const ending = /[-+]?[\d.]+(e[-+]?\d*)?$/.exec(text)?.[0] ?? '';
    const isCut = ending.startsWith(String(value)) && judgeEnding(ending, earlier(key)) !== 'whole';
    return { printed, cut: isCut ? { key, ending } : undefined };
  }

  private hintFor(key: string): KeyHint | undefined {
    if (this.trainingKeys.has(key)) return { role: 'train' };
    return this.isTerse ? TERSE_KEYS.find(([name]) => name.test(key))?.[1] : undefined;
  }

  private read(text: string): PrintedLine | undefined {
    return (this.columns && printedRow(this.columns, text)) ?? terseLine(text) ?? readPrinted(text);
  }

  private rowOf(printed: PrintedLine, text: string): JsonObject | undefined {
    const { hasStep } = printed;
    const record = hasStep ? printed.record : onSet(printed.record, this.section);
    if (this.heading) return { ...this.heading, ...record };
    if (hasStep) return record;
    const isEvaluation =
      record !== printed.record || (reportsEvaluation(record) && !CLOSING_BLOCK.test(text));
    if (this.progress) return isEvaluation ? { ...this.progress, ...record } : undefined;
    const key = evaluationKey(printed, this.section);
    return key === undefined ? undefined : { ...record, [COUNT]: (this.evaluations.get(key) ?? 0) + 1 };
  }
}

/** Whether a score names its set. A bare one with no step may be anything. */
function reportsEvaluation(record: JsonObject): boolean {
  const isOfSet = (name: string): boolean => namesSplit(name) || !(isBareMetric(name) || NO_SET.test(name));
  const names = Object.keys(record).map(plainName);
  return names.some(
    (name) => EVALUATION_KEY.test(name) || isKnownSet(name) || (namesMetric(name) && isOfSet(name)),
  );
}

/** Tells one set's printed dictionaries from another's. */
function evaluationKey({ record, isDictionary }: PrintedLine, section = ''): string | undefined {
  const key = isDictionary ? Object.keys(record).find((name) => EVALUATION_KEY.test(name)) : undefined;
  return key && `${section} ${key}`;
}
