import type { SyntaxNode, Tree } from '@lezer/common';

const CHANGING_METHOD = /^(set_\w+|update|append|extend|insert|pop|remove|clear|setdefault)$/;

export function subnodesOf(node: SyntaxNode | null): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let part = node?.firstChild; part; part = part.nextSibling)
    if (part.name !== 'Comment') parts.push(part);
  return parts;
}

/** The parts between the commas of a list, a dictionary or a call. */
export function elementsOf(node: SyntaxNode | null): SyntaxNode[][] {
  const elements: SyntaxNode[][] = [[]];
  for (const part of subnodesOf(node).slice(1, -1))
    if (part.name === ',') elements.push([]);
    else elements[elements.length - 1].push(part);
  return elements.filter((parts) => parts.length > 0);
}

/** The functions around a node, the innermost first, and then the module. */
function scopesOf(node: SyntaxNode): number[] {
  const scopes: number[] = [];
  for (let outer = node.parent; outer; outer = outer.parent)
    if (/^(Function|Class)Definition$/.test(outer.name)) scopes.push(outer.from);
  return [...scopes, -1];
}

function importsIn(statement: string): [alias: string, target: string][] {
  const [, from, names = ''] = /^(?:from (\S+) )?import (.*)$/.exec(statement) ?? [];
  return names.split(',').map((each) => {
    const [name, alias] = each.replace(/[()]/g, '').trim().split(' as ');
    const [top] = name.split('.');
    return from ? [alias ?? name, `${from}.${name}`] : [alias ?? top, alias ? name : top];
  });
}

/** What the names of a script stand for, as far as its text alone can tell. */
export class PythonNames {
  readonly calls: SyntaxNode[] = [];
  /** The values of its `return` statements. */
  readonly returned: SyntaxNode[] = [];
  /** What the script later does to a variable's value: the attributes that it sets, and "*" for any other change. */
  readonly changes = new Map<string, string[]>();
  private readonly imports = new Map<string, string>();
  private readonly starred: string[] = [];
  private readonly bindings = new Map<string, (SyntaxNode | undefined)[]>();
  /** The name of each function and class, by where it starts. */
  private readonly definitions = new Map<number, string>();

  constructor(
    tree: Tree,
    private readonly text: string,
  ) {
    tree.iterate({ enter: ({ node }) => this.visit(node) });
  }

  readonly source = ({ from, to }: SyntaxNode): string => this.text.slice(from, to);

  /** `pl.Trainer` as `lightning.pytorch.Trainer`. A name that is not imported begins with `local.`. */
  qualified(callee: SyntaxNode): string {
    // The arguments in `Trainer(...).fit` are no part of its name.
    const [first, ...rest] = this.source(callee)
      .replace(/\s|\([^]*\)/g, (gap) => gap.trim() && '()')
      .split('.');
    const isStarred =
      this.starred.length === 1 && /^[A-Z]/.test(first) && !this.text.includes(`class ${first}`);
    return [this.imports.get(first) ?? (isStarred ? this.starred[0] : 'local.') + first, ...rest].join('.');
  }

  /** The one expression that is ever assigned to a variable, or to a class's constant such as `CFG.metric`. */
  valueOf(variable: SyntaxNode): SyntaxNode | undefined {
    const [first, ...later] = this.valuesOf(variable);
    return later.length === 0 ? first : undefined;
  }

  /** The first, where each later one only reworks it, as `data = data.map(tokenize)` does. */
  sourceOf(variable: SyntaxNode): SyntaxNode | undefined {
    const [first, ...later] = this.valuesOf(variable);
    const reworked = `${this.source(variable)}.`;
    return later.every((each) => each && this.source(each).startsWith(reworked)) ? first : undefined;
  }

  /** The name of the function or class that a node stands in. */
  functionOf(node: SyntaxNode): string {
    return this.definitions.get(scopesOf(node)[0]) ?? '';
  }

  private valuesOf(variable: SyntaxNode): (SyntaxNode | undefined)[] {
    const [owner, constant] = this.source(variable).split('.');
    if (constant && this.changes.get(owner)?.includes(constant)) return [];
    const scopes = constant
      ? [...this.definitions].flatMap(([start, name]) => (name === owner ? start : []))
      : scopesOf(variable);
    return scopes.map((scope) => this.bindings.get(`${scope} ${constant ?? owner}`)).find(Boolean) ?? [];
  }

  private visit(node: SyntaxNode): void {
    const { name } = node;
    if (name === 'ImportStatement') {
      for (const [alias, target] of importsIn(this.source(node).replace(/(#.*|[\s\\])+/g, ' ')))
        if (alias === '*') this.starred.push(target.slice(0, -1));
        else this.imports.set(alias, target);
    } else if (name === 'AssignStatement' || name === 'UpdateStatement') this.assign(subnodesOf(node));
    else if (name === 'ParamList') node.getChildren('VariableName').forEach((each) => this.bind(each));
    else if (name === 'ForStatement')
      node.getChildren('VariableName', null, 'in').forEach((each) => this.bind(each));
    else if (name === 'ReturnStatement') this.returned.push(...subnodesOf(node).slice(1, 2));
    else if (name.endsWith('Definition'))
      this.definitions.set(node.from, this.source(node.getChild('VariableName') ?? node));
    else if (name === 'ScopeStatement')
      for (const each of node.getChildren('VariableName'))
        scopesOf(each).forEach((scope) => this.bind(each, undefined, scope));
    else if (name === 'CallExpression') {
      this.calls.push(node);
      const method = node.firstChild?.getChild('PropertyName');
      if (node.firstChild && method && CHANGING_METHOD.test(this.source(method)))
        this.change(node.firstChild, '*');
    }
  }

  private assign(parts: SyntaxNode[]): void {
    const operator = parts.findLastIndex(({ name }) => /^(Assign|Update)Op$/.test(name));
    const isPlain =
      parts.filter(({ name }) => name !== 'TypeDef').length === 3 && parts.at(-2)?.name === 'AssignOp';
    for (const target of parts.slice(0, operator)) {
      if (target.name === 'VariableName') this.bind(target, isPlain ? parts.at(-1) : undefined);
      if (target.name === 'MemberExpression')
        this.change(target, target.lastChild?.name === 'PropertyName' ? this.source(target.lastChild) : '*');
    }
  }

  private bind(name: SyntaxNode, value?: SyntaxNode, scope = scopesOf(name)[0]): void {
    const key = `${scope} ${this.source(name)}`;
    this.bindings.set(key, [...(this.bindings.get(key) ?? []), value]);
  }

  private change(member: SyntaxNode, what: string): void {
    // The arguments are also changed through the trainer that holds them.
    const name = this.source(member.firstChild ?? member).replace(/^\w+(?=\.args$)/, '');
    this.changes.set(name, [...(this.changes.get(name) ?? []), what]);
  }
}
