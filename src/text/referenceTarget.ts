/** The target that the others of its kind are compared with: the in-domain one, or else the first logged gap. */
export function referenceAmong<Each extends { inDomain: boolean; kind: string; name: string; label: string }>(
  targets: readonly Each[],
): Each | undefined {
  return (
    targets.find(({ inDomain }) => inDomain) ??
    targets.find(({ name, label, kind }) => kind === 'gap' && name === label)
  );
}
