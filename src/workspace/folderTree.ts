import { statSync } from 'node:fs';
import { childOf, isWithin, fileName } from '../logs/paths';
import { count } from '../text/phrases';
import {
  cannotRead,
  isMissing,
  isPassing,
  isStampFresh,
  realPathOf,
  stampOf,
  statOf,
  type Disk,
} from './disk';
import type { Pacer } from './disk';
import { list, type Entry, type FileFilter, type Listing, type Omission } from './listing';
import { Sampling, TOOL_FOLDER, whyNotEntered } from './listing';

const MOST_FOLDERS = 100_000;
/** Nothing is passed over as a data set until this much work has found no log. Listing one image counts as 1. */
const MOST_WASTE = 100_000;
const WASTE_OF_OPENING = 100;
/** Fewer files than this are all opened, and later, so that the search shows its progress. */
const CROWD = 50;
/** A huge folder that keeps changing is listed again only after this long for each entry. */
const REST_MS_AN_ENTRY = 0.1;
const HUGE = 10_000;

interface TreeVisitor extends FileFilter {
  /** `isNamed` is true for a file that is a root. */
  found(path: string, isNamed: boolean): void | Promise<void>;
  /** Whether a file that was found is certainly no log. Asked only where a folder may be a data set. */
  isData(path: string): boolean | Promise<boolean>;
  lost?(path: string): void;
}

/** A file or a folder that has been entered. */
interface Node {
  path: string;
  real: string;
  /** Whether the way to it leads through a link. */
  isLinked: boolean;
  /** A root has none. */
  parent?: Node;
  /** A file has none. */
  children?: Map<string, Node>;
  stamp?: string;
  /** Whether it must be listed again though its stamp is the same. */
  isUnsettled?: boolean;
  holdsData?: boolean;
  restsUntil?: number;
}

/** The folders under some roots. Each real file and folder is visited once, however many links lead to it. */
export class FolderTree {
  readonly folders = new Map<string, Node>();
  /** By the folder in whose listing they arose. */
  private readonly omitted = new Map<string, Omission[]>();
  private readonly roots: Map<string, Node | undefined>;
  private readonly byRealPath = new Map<string, Node>();
  private readonly links: [parent: Node, link: Entry][] = [];
  private waste = 0;

  constructor(
    roots: readonly string[],
    private readonly disk: Disk,
    private readonly pacer: Pacer,
    private readonly visitor: TreeVisitor,
  ) {
    // Named files go first, so that a folder around them does not judge them by their extension.
    const order = new Map(roots.map((root) => [root, statOf(root)?.isFile() ? 0 : root.length]));
    this.roots = new Map([...order].sort((a, b) => a[1] - b[1]).map(([root]) => [root, undefined]));
  }

  get omissions(): Omission[] {
    return [...this.omitted.values()].flat();
  }

  /** Enters the roots that have appeared or lead somewhere new, and leaves those that have gone. */
  async refreshRoots(): Promise<void> {
    const faults: Omission[] = [];
    for (const [path, entered] of this.roots) {
      const [real, isFolder] = [realPathOf(path) ?? path, statOf(path)?.isDirectory() === true];
      if (entered?.real === real && isFolder === Boolean(entered.children) && statOf(path)) continue;
      if (entered) this.remove(entered);
      this.roots.set(path, undefined);
      try {
        statSync(path);
      } catch (error) {
        faults.push({ path, detail: cannotRead('path', error), failed: true });
        continue;
      }
      if (!this.disk.allows(path))
        faults.push({ path, detail: 'It lies outside the workspace, which is not trusted.' });
      else if (!this.byRealPath.has(real))
        this.roots.set(path, await this.add({ path, real, isLinked: false }, isFolder));
      await this.followLinks();
    }
    this.omitted.set('', faults);
  }

  /** Lists a folder again if it has changed, and then returns its subfolders that are still being filled. */
  async refresh(path: string, force = false): Promise<string[] | undefined> {
    const folder = this.folders.get(path);
    if (!folder || (!force && performance.now() < (folder.restsUntil ?? 0))) return undefined;
    const stats = statOf(path);
    const changed = stampOf(stats) !== folder.stamp;
    if (changed || force || (folder.isUnsettled && !(isStampFresh(stats) && folder.holdsData)))
      await this.relist(folder);
    await this.followLinks();
    return changed ? childrenOf(folder).flatMap((child) => (child.isUnsettled ? child.path : [])) : undefined;
  }

  /** Links come last, so that a folder is known by its own name rather than by `latest-run`. */
  private async followLinks(): Promise<void> {
    for (const [parent, link] of this.links)
      if (this.folders.get(parent.path) === parent) await this.enter(parent, link);
    this.links.length = 0;
  }

  private async relist(folder: Node): Promise<void> {
    const stats = statOf(folder.path);
    const isNew = folder.stamp === undefined;
    [folder.stamp, folder.isUnsettled] = [stampOf(stats), isStampFresh(stats)];
    this.omitted.delete(folder.path);
    const { entries = [], samples = 0 } = (await this.listingOf(folder)) ?? {};
    if (isNew) this.waste += samples;
    const present = new Map((isNew ? [] : entries).map((entry) => [entry.path, entry]));
    for (const child of childrenOf(folder)) {
      const entry = present.get(child.path);
      if (entry?.isFolder !== Boolean(child.children) || realOf(folder, entry) !== child.real)
        this.remove(child);
    }
    const isDataSet = await this.enterAll(folder, entries, false);
    await this.enterAll(folder, entries, true);

    const children = childrenOf(folder);
    const files = children.filter((child) => !child.children);
    const onlyLeadsOn = files.length === 0 && children.length > 0;
    folder.holdsData =
      children.every((child) => !child.children || child.holdsData) &&
      (onlyLeadsOn || isDataSet || samples > files.length);
    for (const { path } of files) folder.holdsData &&= await this.visitor.isData(path);
  }

  private async listingOf(folder: Node): Promise<Listing | undefined> {
    const { path } = folder;
    try {
      if (!this.disk.allows(path)) return undefined;
      const listing = await list(path, this.visitor, this.pacer);
      folder.isUnsettled ||= listing.hasDanglingLink;
      if (listing.size > HUGE) folder.restsUntil = performance.now() + REST_MS_AN_ENTRY * listing.size;
      for (const omission of listing.omissions) this.omit(folder, omission);
      if (!listing.isEnvironment || !folder.parent) return listing;
      this.omit(folder, { path, detail: 'It is a Python environment.' });
    } catch (error) {
      folder.isUnsettled ||= isPassing(error);
      if (!isMissing(error)) this.omit(folder, { path, detail: cannotRead('folder', error), failed: true });
    }
    return undefined;
  }

  /** Enters a folder's new files, or its new subfolders. Returns whether any were passed over as a data set. */
  private async enterAll(folder: Node, all: readonly Entry[], areFolders: boolean): Promise<boolean> {
    const entries = all.filter(({ isFolder }) => isFolder === areFolders);
    const sampling = new Sampling(areFolders);
    const giveUp = (detail: string): void => this.omit(folder, { path: folder.path, detail, gaveUp: true });
    let passedOver = 0;
    for (const entry of entries) {
      const { path, target } = entry;
      const isNew = !folder.children?.has(path);
      if (isNew && areFolders && this.folders.size >= MOST_FOLDERS) {
        giveUp(`The search stops at ${count(MOST_FOLDERS, 'folder')}.`);
        break;
      }
      if (isNew && this.waste >= MOST_WASTE && sampling.isLikelyData(path)) passedOver++;
      else if (isNew && target !== undefined) this.links.push([folder, entry]);
      else if (isNew) await this.enter(folder, entry);
      const child = folder.children?.get(path);
      if (!child || entries.length <= CROWD) continue;
      const isData = areFolders ? child.holdsData === true : await this.visitor.isData(path);
      sampling.note(path, isData);
      if (isData && isNew) this.waste += WASTE_OF_OPENING;
    }
    const unopened = count(passedOver, areFolders ? 'subfolder' : 'file');
    if (passedOver > 0)
      giveUp(
        `It looks like a data set: ${unopened} went unopened, after many of the same kind that hold no log.`,
      );
    return passedOver > 0;
  }

  private async enter(parent: Node, entry: Entry): Promise<void> {
    const { path, isFolder, target } = entry;
    if (this.pacer.stopped || (isFolder && TOOL_FOLDER.test(path))) return;
    const node = {
      path,
      real: realOf(parent, entry),
      isLinked: parent.isLinked || target !== undefined,
      parent,
    };
    const known = this.byRealPath.get(node.real);
    const detail = this.refusalOf(parent, entry);
    if (detail) this.omit(parent, { path, detail });
    else if (!known || (known.isLinked && !node.isLinked)) {
      if (known) this.remove(known);
      await this.add(node, isFolder);
    } else if (known.path !== path)
      this.omit(parent, { path, detail: `It is another name for ${known.path}, which counts once.` });
  }

  private refusalOf(parent: Node, { path, isFolder, target }: Entry): string | undefined {
    if (this.visitor.excludes?.(path)) return 'It is excluded in the settings.';
    if (target !== undefined && !this.disk.allows(path))
      return 'It links to a place outside the workspace, which is not trusted.';
    if (!isFolder) return undefined;
    return target !== undefined && isWithin(parent.real, target)
      ? 'It links back to a folder above it.'
      : whyNotEntered(path);
  }

  private async add(node: Node, isFolder: boolean): Promise<Node> {
    this.byRealPath.set(node.real, node);
    node.parent?.children?.set(node.path, node);
    await this.pacer.pause();
    if (isFolder) {
      node.children = new Map();
      this.folders.set(node.path, node);
      await this.relist(node);
    } else await this.visitor.found(node.path, !node.parent);
    return node;
  }

  private remove(node: Node): void {
    this.byRealPath.delete(node.real);
    node.parent?.children?.delete(node.path);
    if (!node.children) return this.visitor.lost?.(node.path);
    for (const child of childrenOf(node)) this.remove(child);
    this.folders.delete(node.path);
    this.omitted.delete(node.path);
  }

  private omit({ path }: Node, omission: Omission): void {
    if (!this.omitted.get(path)?.push(omission)) this.omitted.set(path, [omission]);
  }
}

const childrenOf = ({ children }: Node): Node[] => [...(children?.values() ?? [])];
const realOf = (parent: Node, { path, target }: Entry): string =>
  target ?? childOf(parent.real, fileName(path));
