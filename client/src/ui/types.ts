import type { Component } from 'solid-js';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'info';

/** Any icon from `lucide-solid/icons/*`. */
export type Icon = Component<{ size?: number; class?: string }>;
