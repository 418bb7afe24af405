/** Notices names that were probably meant as one, such as "photo" and "Photo.". */
export class LookAlikes {
  private readonly seen = new Set<string>();
  private readonly byOutline = new Map<string, string>();

  /** Returns the earlier name that this one resembles, the first time that it comes. */
  add(name: string): string | undefined {
    if (this.seen.has(name)) return undefined;
    this.seen.add(name);
    const outline = name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
    const twin = this.byOutline.get(outline);
    if (twin === undefined) this.byOutline.set(outline, name);
    return twin;
  }
}
