export const FORMATS = ['json', 'csv', 'xml', 'scenario'] as const;
export type Format = (typeof FORMATS)[number];
