import { isStudyFile } from '../../text/configMarkers';
import { errorMessage } from '../../text/phrases';
import { interpolate } from './interpolate';
import { jsonTree } from './jsonTree';
import type { ConfigDocument } from './node';
import { tomlTree } from './tomlTree';
import { yamlTree } from './yamlTree';

/** Never throws. */
export function parseConfig(path: string, text: string): ConfigDocument {
  const language = /\.toml$/i.test(path) ? 'toml' : /\.jsonc?$/i.test(path) ? 'json' : 'yaml';
  try {
    if (isStudyFile(path)) return { path, text, language, ...yamlTree(text, '1.2') };
    const tree =
      language === 'yaml' ? yamlTree(text, '1.1') : (language === 'json' ? jsonTree : tomlTree)(text);
    interpolate(tree.root);
    return { path, text, language, ...tree };
  } catch (error) {
    // The parsers recurse, and so overflow on very deep nesting.
    return { path, text, language, root: undefined, fault: { offset: 0, message: errorMessage(error) } };
  }
}
