// Which printed lines are scores, and of what. All scores are made up, and the expected values are copied from the lines by hand.
import { describe, expect, it } from 'vitest';
import { readLog } from '../../support/readers';
import { lines, meansIn, printed } from '../../support/tables';

const read = (text: string) => readLog('/x/train.log', `Starting\nLoading data\n${text}`);

/** Each value as "key@step=value". */
async function valuesIn(text: string) {
  const { parts } = await read(text);
  return parts
    .flatMap(({ series }) => Object.entries(series))
    .flatMap(([key, points]) => points.map(([step, value]) => `${key}@${step}=${value}`))
    .sort();
}

const reads = async (_: string, text: string, values: string[]) =>
  expect(await valuesIn(text)).toEqual(values.toSorted());

describe('the numbered steps of generated text', () => {
  const QUESTION = 'Q: Ann has 18 shells and finds 47 more. How many does she have now?';

  it.each([
    ['one stands alone', [QUESTION, 'Step 1: Find what she had.', 'Step 2:', '18 + 47 = 65']],
    ['they are Markdown', [QUESTION, '**Step 1:**', '18', '### Step 2', '18 + 47 = 65']],
    ['no question is printed', ['Step 1:', 'She had 18 shells to begin with.', 'Step 2:', '18 + 47 = 65']],
    ['they start again', [QUESTION, 'Step 1: Count them.', 'Step 2: Add.', QUESTION, 'Step 1:', '65']],
    ['one looks like a score', [QUESTION, 'Step 1: Count them.', 'Step 2: loss = 2.5']],
  ])('are no training steps where %s', async (_, answer) => {
    const log = (score: string, ...text: string[]) => lines(...text, `accuracy : ${score}`);
    const files = {
      'direct/gsm8k.log': log('10.5'),
      'direct/svamp.log': log('58.5'),
      'cot/gsm8k.log': log('40.5', QUESTION),
      'cot/svamp.log': log('62.5', ...answer),
    };
    expect(await meansIn(files)).toEqual({
      direct: { gsm8k: 10.5, svamp: 58.5 },
      cot: { gsm8k: 40.5, svamp: 62.5 },
    });
  });

  const SAVED = 'The model was saved to the disk.';
  it.each([
    [
      'leave samples within their epoch',
      lines('Epoch 3', QUESTION, 'Step 1:', '65', QUESTION, 'Step 1:', '65', 'val acc: 0.5'),
      ['val acc@3=0.5'],
    ],
    [
      'leave an answer within its set',
      lines('Dataset: svamp', QUESTION, 'Step 1:', 'acc: 0.5', 'Dataset: aqua', QUESTION, 'acc: 0.25'),
      ['svamp acc@0=0.5', 'aqua acc@0=0.25'],
    ],
    [
      'are not headings with scores between them',
      lines('Step 1:', 'val acc: 0.25', SAVED, 'Step 2:', 'val acc: 0.5'),
      ['val acc@1=0.25', 'val acc@2=0.5'],
    ],
    [
      'are not lines of training below a sentence',
      lines(SAVED, 'Step 1: loss 1.5', SAVED, 'Step 2: loss 0.5'),
      ['loss@1=1.5', 'loss@2=0.5'],
    ],
    [
      'do not count from 0',
      lines('Step 0', SAVED, 'val acc: 0.25', 'Step 50', 'val acc: 0.5'),
      ['val acc@0=0.25', 'val acc@50=0.5'],
    ],
    ['are not headings with no sentence near', lines('Step 1', 'Step 2', 'val acc: 0.5'), ['val acc@2=0.5']],
  ])('%s', reads);
});

describe('the step of a printed score', () => {
  it.each([
    [
      "is training's once it goes on past a heading",
      lines('Validation at step 500', 'val acc: 0.25', 'step 600 loss 1.5', 'val acc: 0.5'),
      ['val acc@500=0.25', 'loss@600=1.5', 'val acc@600=0.5'],
    ],
    [
      "keeps its heading's epoch through steps that start again",
      lines('Epoch 1', 'step 9 loss 1.5', 'val acc: 0.25', 'Epoch 2', 'step 9 loss 0.5', 'val acc: 0.5'),
      ['loss@1=1.5', 'val acc@1=0.25', 'loss@2=0.5', 'val acc@2=0.5'],
    ],
    [
      "is the one above, for a split's loss and for a benchmark with no metric",
      lines('step 5 loss 1.5', 'dev loss: 2.5', 'hellaswag: 0.25'),
      ['loss@5=1.5', 'dev loss@5=2.5', 'hellaswag@5=0.25'],
    ],
    [
      'is no count of evaluations once a line gives a step',
      lines("{'eval_acc': 0.125}", "{'eval_acc': 0.25, 'step': 50}", "{'eval_acc': 0.5, 'step': 90}"),
      ['eval_acc@50=0.25', 'eval_acc@90=0.5'],
    ],
    [
      'is no count of evaluations once a heading gives an epoch',
      lines("{'eval_acc': 0.125}", "{'eval_acc': 0.25}", 'Epoch 7', "{'eval_acc': 0.5}"),
      ['eval_acc@7=0.5'],
    ],
    [
      'is its epoch, where the steps start again',
      lines(
        'epoch 1 step 8 loss 2.5',
        'epoch 1 step 9 loss 1.5',
        'epoch 2 step 8 loss 0.75',
        'epoch 2 step 9 loss 0.5',
      ),
      ['loss@1=1.5', 'loss@2=0.5'],
    ],
    [
      "is the printed one, beside a bar's count",
      lines(' 5%|#  | 10/200 [00:10<15:00] epoch=0.5, step=810, loss=0.25'),
      ['epoch@810=0.5', 'loss@810=0.25'],
    ],
  ])('%s', reads);
});

describe('the set of a printed score', () => {
  it.each([
    [
      'ends at the next heading',
      lines('Epoch 1', 'Testing on fog', 'acc: 0.25', 'Epoch 2', 'loss: 1.5'),
      ['fog acc@1=0.25', 'loss@2=1.5'],
    ],
    [
      'may stand before the count of batches',
      lines('Epoch 1', 'Test: fog [0/4] acc 0.5', '* acc 0.25', 'Test: snow [0/4] acc 0.5', '* acc 0.75'),
      ['Test fog acc@1=0.25', 'Test snow acc@1=0.75'],
    ],
    [
      'is its own split, under the heading of another',
      lines('Epoch 1', 'Validation:', 'acc: 0.5', 'test_acc: 0.25'),
      ['Validation acc@1=0.5', 'test_acc@1=0.25'],
    ],
    [
      'may be a known name on a line of its own, but no other capitalised or indented word',
      lines('Epoch 1', 'ImageNet-R', 'Summary2:', 'Config:', '  cuda', 'acc: 0.25'),
      ['ImageNet-R acc@1=0.25'],
    ],
    [
      'is no checkpoint, metric or word of progress',
      lines('Epoch 1', 'Testing on fog', 'Testing started', 'Results for ckpt_3', 'accuracy:', 'acc: 0.25'),
      ['fog acc@1=0.25'],
    ],
    ['is no way of averaging', lines('Epoch 1: val acc (mean): 0.5'), ['val acc@1=0.5']],
    ['is no last word of a sentence', lines('Epoch 1 reached a good accuracy: 0.5'), ['accuracy@1=0.5']],
    [
      'is a split wherever it stands, and holds in the next cell',
      lines('Epoch 1 ended with val loss: 1.5 | acc: 0.5'),
      ['val loss@1=1.5', 'val acc@1=0.5'],
    ],
    [
      'ends at a word that names none',
      lines('Epoch 1: fog acc: 0.25, mean f1: 0.5'),
      ['fog acc@1=0.25', 'f1@1=0.5'],
    ],
    [
      "is the split before it, over the line's label, which no setting takes",
      lines('Epoch 1', '[erm] loss: 1.5 lr: 0.125 val acc: 0.5'),
      ['erm loss@1=1.5', 'lr@1=0.125', 'val acc@1=0.5'],
    ],
    [
      'is no term of a loss',
      lines(
        'Epoch 1',
        'kl loss: 1.5 aux_loss: 0.5',
        'acc: 0.25, cls loss: 2.5',
        'Epoch 2',
        'kl loss: 0.75 lr: 0.125',
      ),
      ['loss@1=2.5', 'aux_loss@1=0.5', 'acc@1=0.25', 'loss@2=0.75', 'lr@2=0.125'],
    ],
    ['is no path', lines('Epoch 1 wrote test_out.pt loss: 1.5'), ['loss@1=1.5']],
    [
      'may be a split with a whole number',
      lines('Epoch 1: acc: 0.5 | test: 75 | val 12'),
      ['acc@1=0.5', 'test@1=75'],
    ],
    [
      'is no term of a loss, beside a named score',
      lines('Epoch 1', 'kl loss: 1.5, fog acc: 0.25'),
      ['loss@1=1.5', 'fog acc@1=0.25'],
    ],
    [
      'is no word before a setting',
      lines('Epoch 1: head lr: 0.125, body lr: 0.125, acc: 0.5'),
      ['lr@1=0.125', 'acc@1=0.5'],
    ],
  ])('%s', reads);
});

describe('a line gives no score if it is', () => {
  it.each([
    ['a command', 'python train.py --note epoch=90 --stop val_acc=0.99'],
    ['a dictionary of settings with a flag', "{'epoch': 90, 'val_acc': 0.99, 'amp': True}"],
    ['a dictionary of settings with a blank', "{'epoch': 90, 'val_acc': 0.99, 'resume': None}"],
    ['a quoted example', 'Answer in this form: "val_acc": 0.99 at epoch 2'],
    ['a dictionary that is cut short', "{'epoch': 2, 'val_acc': 0.9"],
    ["a frame of Keras's bar", '3/9 [==>......] - ETA: 3s - val_acc: 0.99'],
    ['the best so far', 'Epoch 2: best val acc: 0.99, best acc: 0.99'],
    ['the best so far, below a set', 'Testing on fog\nbest_acc: 0.99'],
  ])('%s', async (_, line) =>
    expect(await valuesIn(lines('epoch 1 val_acc 0.5', line))).toEqual(['val_acc@1=0.5']),
  );
});

describe('a table aligned with spaces', () => {
  it.each([
    [
      'has no row with too few cells',
      lines('epoch  loss  val_acc', '1      1.5   0.25', '2024 12'),
      ['loss@1=1.5', 'val_acc@1=0.25'],
    ],
    ['needs a step', lines('step 5 loss 1.5', 'precision  recall', '0.5  0.25'), ['loss@5=1.5']],
    ['needs a score', lines('step 5 loss 1.5', 'epoch  seconds', '1  30.5'), ['loss@5=1.5']],
    ['has no number in its header', lines('step  5  loss  1.5', '1 2 3 4'), ['loss@5=1.5']],
  ])('%s', reads);
});

describe('a log with no steps', () => {
  it.each([
    [
      'keeps a benchmark with no metric',
      lines('accuracy: 0.75', 'hans: 0.5'),
      ['accuracy@0=0.75', 'hans@0=0.5'],
    ],
    ['keeps its only set, if announced', lines('Testing on harbor', 'acc: 0.5'), ['harbor acc@0=0.5']],
    ['keeps its only set, if known', lines('svhn', 'acc: 0.5'), ['svhn acc@0=0.5']],
    [
      'takes lone words for sets, if several head scores',
      lines('harbor', 'acc: 0.5', 'forest', 'acc: 0.25'),
      ['harbor acc@0=0.5', 'forest acc@0=0.25'],
    ],
  ])('%s', reads);

  it("is left out with its own reason, if it is DomainBed's", async () => {
    const text = lines('env0_in_acc   env0_out_acc  step', '0.75          0.5           0');
    expect((await read(text)).skipped).toContain("repeats DomainBed's results.jsonl");
  });

  it('is no log if it only ends in a loss', async () =>
    expect((await read('loss: 0.7')).skipped).toContain('No line gives both'));

  it('says so if its only score may be cut short', async () =>
    expect(await printed({ 'eval.log': 'accuracy: 0.7' })).toContain('looks cut short'));
});

describe('a last line with no line end', () => {
  const START = lines('loss 1.250 step 100', 'Testing on fog', 'acc: 0.125');
  const BEFORE = ['loss@100=1.25', 'fog acc@100=0.125'];

  it.each([
    ['loses a cut score under a set', `${START}Epoch 2\nstep 200 loss 1.125\nTesting on fog\nacc: 0.2`, 1],
    ['is left out if its step is cut', `${START}loss 0.750 step 2`, 0],
    ['is left out if zeros pad it', `${START}step 200 loss 0.7\0\0\0`, 0],
  ])('%s', async (_, text, more) => {
    const values = (await valuesIn(text)).filter((value) => !value.startsWith('epoch'));
    expect(values).toEqual([...BEFORE, ...(more ? ['loss@200=1.125'] : [])].sort());
    expect((await read(text)).problems).toHaveLength(1);
  });

  it.each([
    ['gives no running mean', `${START}Test: [1/4] acc: 0.875`, BEFORE],
    ['ends the set if it has a step', `${START}step 200 loss 0.750`, [...BEFORE, 'loss@200=0.75']],
    ['is whole if text follows its score', `${START}step 200 loss 0.7 (saved)`, [...BEFORE, 'loss@200=0.7']],
  ])('%s', reads);
});

it('reads a dictionary that is spread over lines, to its last member', async () => {
  const text = lines('Epoch 1', '{', '  "val_acc": 0.5,', '  "fog_acc": 0.25', '}');
  expect(await valuesIn(text)).toEqual(['fog_acc@1=0.25', 'val_acc@1=0.5']);
});

it("neither reads nor counts the Trainer's closing block", async () => {
  const text = lines("{'eval_acc': 0.53125, 'epoch': 1.0}", '  eval_acc    =    0.5312');
  const { omitted } = await read(text);
  expect(await valuesIn(text)).toEqual(['eval_acc@1=0.53125']);
  expect([...(omitted ?? [])]).toEqual([]);
});

it('reads a loss of nan on a line with no other decimal', async () =>
  expect(await valuesIn(lines('step 5 loss 1.5', 'step 6 loss nan'))).toEqual(['loss@5=1.5', 'loss@6=NaN']));
