import type { LogFormat } from './format';

export const BINARY_FORMATS: readonly LogFormat[] = [];
