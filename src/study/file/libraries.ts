/* eslint-disable @typescript-eslint/no-require-imports -- Loaded on first use: most commands meet no study file. */
import type { ValidateFunction } from 'ajv';
import schema from '../../../media/ood-lens.schema.json';

export function yaml(): typeof import('yaml') {
  return require('yaml');
}

let validate: ValidateFunction | undefined;

export function schemaValidator(): ValidateFunction {
  const { default: Ajv } = require('ajv') as typeof import('ajv');
  // A test checks the schema itself, which saves compiling the meta-schema at each start.
  const options = { allErrors: true, verbose: true, strict: false, meta: false, validateSchema: false };
  return (validate ??= new Ajv({ ...options, code: { optimize: false } }).compile(schema));
}
