/** One variable of the user's build. A Meson option that has a CMake equivalent goes under the CMake name. */
export interface BuildVariable {
  value: string;
  /**
   * Whether it comes from a file that the user wrote (see `isUsersOwn`). Only such a setting can make a folder
   * readable.
   */
  isOwn: boolean;
}

/** How the user builds the project, as a build folder or their presets tell. */
export interface UserSettings {
  system: 'cmake' | 'meson';
  /** Relative to ROOT. */
  source: string;
  settings: Map<string, BuildVariable>;
}
