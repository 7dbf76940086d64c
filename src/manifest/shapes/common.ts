import { Typed } from './shape';

export const TEXTS = ['text'] as const;
export const LABELS = { '*': 'text' } as const;
export const REFERENCE = { apiVersion: 'text', apiGroup: 'text', group: 'text', kind: 'text', name: 'text', namespace: 'text' } as const;
export const REQUIREMENT = { key: 'text', operator: 'text', values: TEXTS } as const;
export const SELECTOR = { matchLabels: LABELS, matchExpressions: [REQUIREMENT] } as const;

export const METADATA = {
  name: 'text',
  generateName: 'text',
  namespace: 'text',
  labels: LABELS,
  annotations: LABELS,
  creationTimestamp: 'text',
  ownerReferences: [{ ...REFERENCE, controller: 'flag' }],
} as const;

export type Labels = Typed<typeof LABELS>;
export type Metadata = Typed<typeof METADATA>;
export type Requirement = Typed<typeof REQUIREMENT>;
export type Selector = Typed<typeof SELECTOR>;
