import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { allNodes, at, textOf, type ConfigNode, type Span } from './node';
import { elementsOf, subnodesOf, PythonNames } from './pythonNames';

const TRAINER = /Trainer$/;
/** The calls whose arguments are read, each with the names of its first positional ones. */
export const READ_CALLS: readonly [RegExp, string[]][] = [
  [/TrainingArguments$|^trl\..*(SFT|DPO|KTO|ORPO|CPO|GRPO|RLOO|Reward)Config$/, ['output_dir']],
  [/^transformers\..*Trainer$/, ['model', 'args', 'data_collator', 'train_dataset', 'eval_dataset']],
  [/(DPO|KTO)Trainer$/, ['model', 'ref_model', 'args']],
  [/(GRPO|RLOO)Trainer$/, ['model', 'reward_funcs', 'args']],
  [TRAINER, ['model', 'args']],
  [/\.EarlyStoppingCallback$/, ['early_stopping_patience', 'early_stopping_threshold']],
  [/lightning\..*EarlyStopping$/, ['monitor', 'min_delta', 'patience']],
  [/lightning\..*ModelCheckpoint$/, ['dirpath', 'filename', 'monitor']],
  [/\.(EarlyStopping|ModelCheckpoint|ReduceLROnPlateau)$/, []],
  [/lightning\..*(CSV|TensorBoard)Logger$/, ['save_dir', 'name']],
  [/^datasets\.load_dataset$/, ['path', 'name']],
  [/\.fit$/, ['model', 'train_dataloaders', 'val_dataloaders']],
  [/^local\.self\.log(_dict)?$/, ['name']],
  [/lightning\..*Logger$/, []],
];
const DICTIONARY = /^local\.dict$|^datasets\.\w*DatasetDict$/;
const PLAIN_STRING = /^[ru]?("""|'''|"|')([^\\]*)\1$/i;
const FORMAT_STRING = /^r?fr?("|')([^\\]*)\1$/i;
const JOINS_PATH = /^(os\.path\.join|pathlib\.Path|local\.str)$/;
const LONGEST_VALUE = 4096;

const spanOf = ({ from, to }: SyntaxNode): Span => ({ start: from, end: to });

const isBroken = (node: SyntaxNode): boolean => node.type.isError || subnodesOf(node).some(isBroken);
const argumentsOf = (call: SyntaxNode): SyntaxNode[] =>
  elementsOf(call.getChild('ArgList')).flatMap((parts) => parts.slice(-1));

/**
 * A script's calls as the mappings that Hydra would build them from, with the class under `_target_`. A variable is
 * followed if it is assigned once.
 */
export function pythonTrainings(text: string): ConfigNode[] {
  const names = new PythonNames(parser.parse(text), text);
  const { source } = names;
  const converted = new Map<string, ConfigNode>();

  function convert(node: SyntaxNode): ConfigNode {
    const [id, span] = [`${node.from} ${node.to}`, spanOf(node)];
    if (!converted.has(id)) {
      // Unknown while it is being read, which ends a circle of names.
      converted.set(id, { span });
      converted.set(id, Object.assign(read(node), { span, origins: originsOf(node) }));
    }
    return converted.get(id) ?? { span };
  }

  function read(node: SyntaxNode): ConfigNode {
    const span = spanOf(node);
    if (node.name === 'VariableName' || node.name === 'MemberExpression') return follow(node);
    if (node.name === 'DictionaryExpression') return dictionary(node);
    if (node.name === 'None') return { span, value: null };
    if (node.name === 'Boolean') return { span, value: source(node) === 'True' };
    if (node.name === 'String') return { span, value: PLAIN_STRING.exec(source(node))?.[2] };
    if (node.name === 'ArrayExpression' || node.name === 'TupleExpression') {
      const items = elementsOf(node).map((parts) => (parts.length === 1 ? convert(parts[0]) : { span }));
      return forgetChanged({ span, items }, node);
    }
    const template = templateOf(node);
    if (template !== undefined && template.length <= LONGEST_VALUE)
      return template.includes('{') ? { span, template } : { span, value: template };
    if (node.name === 'CallExpression') return call(node);
    const number = Number(source(node).replaceAll('_', ''));
    return { span, value: Number.isFinite(number) ? number : undefined };
  }

  const unknown = (node: SyntaxNode): string => `{${source(node).replace(/\W/g, '')}}`;

  function piece(node: SyntaxNode): string {
    // A seed is changed from run to run, even where it is a constant.
    const { value, template } = /^[\w.]*seed$/i.test(source(node)) ? {} : convert(node);
    return template ?? value?.toString() ?? unknown(node);
  }

  /** What is known of a text that is put together by an f-string, an operator, `format` or a path's `join`. */
  function templateOf(node: SyntaxNode): string | undefined {
    const [left, operator, right, more] = subnodesOf(node);
    // Doubled braces are a template of the script's own, such as a checkpoint's name.
    if (node.name === 'FormatString' && FORMAT_STRING.test(source(node)) && !source(node).includes('{{')) {
      const filled = node.getChildren('FormatReplacement').reduceRight((whole, field) => {
        const parts = subnodesOf(field).slice(1, -1);
        const value = parts.length === 1 ? piece(parts[0]) : unknown(field);
        return whole.slice(0, field.from - node.from) + value + whole.slice(field.to - node.from);
      }, source(node));
      return filled.replace(/^\w+.|.$/g, '');
    }
    if (node.name === 'CallExpression') {
      const given = argumentsOf(node);
      if (JOINS_PATH.test(names.qualified(left))) return given.map(piece).join('/');
      if (!source(left).endsWith('.format') || !left.firstChild) return undefined;
      return piece(left.firstChild).replace(/\{\}/g, (field) => given.splice(0, 1).map(piece)[0] ?? field);
    }
    if (node.name !== 'BinaryExpression' || !right || more) return undefined;
    if (![left, right].map(convert).some((each) => each.template ?? typeof each.value === 'string'))
      return undefined;
    if (source(operator) === '%') return piece(left).replace(/%[\d.]*\w/g, '{}');
    const joint = { '+': '', '/': '/' }[source(operator)];
    return joint === undefined ? undefined : piece(left) + joint + piece(right);
  }

  /** The key of `a["key"]`, or the attribute of `a.key`. */
  function memberOf(node: SyntaxNode): string {
    const [index] = subnodesOf(node.getChild('Subscript')).slice(1);
    return index ? (textOf(convert(index)) ?? '') : source(node.lastChild ?? node);
  }

  function follow(variable: SyntaxNode): ConfigNode {
    const assigned = names.valueOf(variable);
    const mapping = variable.getChild('Subscript') && convert(variable.firstChild ?? variable);
    const target =
      mapping && !mapping.isOpen ? mapping.entries?.get(memberOf(variable)) : assigned && convert(assigned);
    return { span: spanOf(variable), ...target, key: undefined, isReference: target !== undefined };
  }

  /** `ood_test` and `hans` for `ood_test = load_dataset("hans").map(tokenize)`. */
  function originsOf(node: SyntaxNode): string[] {
    const first = node.firstChild;
    const from = (part: SyntaxNode | null | undefined): string[] => (part && convert(part).origins) ?? [];
    if (node.name === 'VariableName') return [source(node), ...from(names.sourceOf(node))];
    // A split tells which part of each of them it is.
    if (node.name === 'MemberExpression')
      return [memberOf(node), ...from(first).map((name) => `${name}:${memberOf(node)}`)];
    if (node.name !== 'CallExpression' || !first) return [];
    const given = argumentsOf(node);
    const isMethod = names.qualified(first).startsWith('local.') && first.name === 'MemberExpression';
    const texts = given.flatMap((part) => textOf(convert(part)) ?? []);
    if (/load_(dataset|from_disk)$|\.datasets\./.test(names.qualified(first)))
      return [[source(first).replace(/^.*\.|load_\w+|ImageFolder/g, ''), ...texts].join(':')];
    return isMethod ? [memberOf(first), ...from(first.firstChild)] : from(given.at(0));
  }

  /** What the script changes after it has made a value is not known. */
  function forgetChanged(owner: ConfigNode, node: SyntaxNode, isArguments = false): ConfigNode {
    const variable = node.parent?.name === 'AssignStatement' ? node.parent.firstChild : null;
    const holders = [variable ? source(variable) : '', ...(isArguments ? ['.args'] : [])];
    for (const name of holders.flatMap((holder) => names.changes.get(holder) ?? [])) {
      if (name === '*') owner.isOpen = true;
      else owner.entries?.set(name, { span: owner.span });
    }
    return owner;
  }

  function add(owner: ConfigNode, name: string, key: SyntaxNode, value: SyntaxNode): void {
    const place = { name, span: spanOf(key), owner, isPositional: key === value };
    owner.entries?.set(name, Object.assign(convert(value), { key: place }));
  }

  function dictionary(node: SyntaxNode): ConfigNode {
    const owner: ConfigNode = { span: spanOf(node), entries: new Map(), inline: true };
    for (const parts of elementsOf(node)) {
      const name = parts.length === 3 && convert(parts[0]).value;
      if (typeof name === 'string') add(owner, name, parts[0], parts[2]);
      else owner.isOpen = true;
    }
    return forgetChanged(owner, node);
  }

  function call(node: SyntaxNode): ConfigNode {
    const [span, list] = [spanOf(node), node.getChild('ArgList')];
    const target = names.qualified(node.firstChild ?? node);
    const isDictionary = DICTIONARY.test(target);
    const positional = isDictionary ? [] : READ_CALLS.find(([pattern]) => pattern.test(target))?.[1];
    // A function may return anything, but a class is known by its name.
    if (!list || isBroken(list) || !(positional || /\.[A-Z]\w*$/.test(target))) return { span };
    const elements = elementsOf(list);
    if (isDictionary && elements.length === 1 && elements[0].length === 1)
      return forgetChanged({ ...convert(elements[0][0]) }, node);
    const owner: ConfigNode = {
      span,
      entries: new Map(isDictionary ? [] : [['_target_', { span, value: target }]]),
      inline: true,
      call: { argumentsEnd: elements.at(-1)?.at(-1)?.to ?? list.from + 1 },
    };
    for (const [index, parts] of positional ? elements.entries() : []) {
      const name = positional?.[index];
      if (parts.length === 3 && parts[1].name === 'AssignOp')
        add(owner, source(parts[0]), parts[0], parts[2]);
      else if (parts.length === 1 && name) add(owner, name, parts[0], parts[0]);
      else if (parts.length > 1) {
        owner.isOpen = true;
        // The settings are judged in their dictionary, which has them all only if the call has no others.
        const spread = parts.length === 2 ? convert(parts[1]) : undefined;
        const isOpen = spread?.isOpen || elements.length > 1;
        if (spread?.entries && positional?.[0] === 'output_dir')
          owner.entries?.set('**', { ...spread, isOpen });
      } else if (isDictionary) owner.isOpen = true;
    }
    return forgetChanged(owner, node, positional?.[0] === 'output_dir');
  }

  const found = names.calls.flatMap((node) => {
    const target = names.qualified(node.firstChild ?? node);
    // What is logged in testing is not there during training.
    const isOfTesting = target.startsWith('local.self.log') && /test|predict/.test(names.functionOf(node));
    return !isOfTesting && READ_CALLS.some(([pattern]) => pattern.test(target)) ? convert(node) : [];
  });
  // A module's own loaders stand for those that `fit` is given.
  const loaders: ConfigNode = { span: { start: 0, end: 0 }, entries: new Map() };
  for (const name of ['train_dataloader', 'val_dataloader'])
    for (const value of names.returned.filter((each) => names.functionOf(each) === name).slice(0, 1))
      add(loaders, name, value, value);
  return trainingsOf([...found, loaders], { start: 0, end: text.length });
}

/** With one trainer, every call serves it. With several, each has only what it is given. */
function trainingsOf(calls: ConfigNode[], span: Span): ConfigNode[] {
  const trainers = calls.filter((call) => TRAINER.test(String(at(call, '_target_')?.value)));
  const given = new Set(trainers.flatMap(allNodes).map(({ entries }) => entries));
  const loose = calls.filter(({ entries }) => !given.has(entries));
  const training = (items: ConfigNode[], trainer?: ConfigNode): ConfigNode => ({
    span,
    entries: new Map(Object.entries({ ...(trainer && { trainer }), calls: { span, items } })),
  });
  if (trainers.length <= 1) return [training(loose, trainers.at(0))];
  return [...trainers.map((trainer) => training([], trainer)), training(loose)];
}
