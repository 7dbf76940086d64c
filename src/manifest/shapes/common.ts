export const TEXTS = ['text'] as const;
export const LABELS = { '*': 'text' } as const;
export const REFERENCE = { apiVersion: 'text', apiGroup: 'text', group: 'text', kind: 'text', name: 'text', namespace: 'text' } as const;

export type { Labels, LabelSelector as Selector, LabelSelectorRequirement as Requirement, ObjectMeta as Metadata } from '../types';
