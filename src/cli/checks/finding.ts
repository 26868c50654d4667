/** A failure stops tools from working. A warning costs only speed or one optional feature. */
export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'failure';
  detail: string;
  remedy?: string;
}
