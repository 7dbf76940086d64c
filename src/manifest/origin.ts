/** Where a manifest was declared: by a construct, named by its path, or at a line of a file. */
export type Origin = { readonly construct: string } | FileOrigin;

export interface FileOrigin {
  readonly file: string;
  readonly line: number;
}

export function originText(origin: Origin): string {
  return 'construct' in origin ? origin.construct : `${origin.file}:${origin.line}`;
}
