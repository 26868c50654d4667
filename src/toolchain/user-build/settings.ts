/** One variable of the user's build, under CMake's name where Meson has the like. */
export interface BuildVariable {
  value: string;
  /** Whether it comes from a file that is shown to be the user's. No other can make a folder readable. */
  isOwn: boolean;
}

/** How the user builds the project, as a build folder or their presets tell. */
export interface UserSettings {
  system: 'cmake' | 'meson';
  /** Relative to ROOT. */
  source: string;
  settings: Map<string, BuildVariable>;
}
