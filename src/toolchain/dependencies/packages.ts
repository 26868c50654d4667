import { findProgram } from '../../support/programs.js';

/** Debian's packages for what projects look for most, by CMake's or pkg-config's name without `lib`. */
const DEBIAN = new Map(
  Object.entries({
    absl: 'libabsl-dev',
    autoreconf: 'autoconf automake libtool',
    benchmark: 'libbenchmark-dev',
    bison: 'bison',
    boost: 'libboost-all-dev',
    bzip2: 'libbz2-dev',
    catch2: 'catch2',
    cmake: 'cmake',
    cppunit: 'libcppunit-dev',
    curl: 'libcurl4-openssl-dev',
    curses: 'libncurses-dev',
    doctest: 'doctest-dev',
    doxygen: 'doxygen',
    eigen3: 'libeigen3-dev',
    event: 'libevent-dev',
    expat: 'libexpat1-dev',
    flex: 'flex',
    fmt: 'libfmt-dev',
    freetype: 'libfreetype-dev',
    freetype2: 'libfreetype-dev',
    gettext: 'gettext',
    gflags: 'libgflags-dev',
    'glib-2.0': 'libglib2.0-dev',
    glog: 'libgoogle-glog-dev',
    gmock: 'libgmock-dev',
    gtest: 'libgtest-dev libgmock-dev',
    icu: 'libicu-dev',
    jpeg: 'libjpeg-dev',
    lzma: 'liblzma-dev',
    meson: 'meson',
    ncurses: 'libncurses-dev',
    nlohmann_json: 'nlohmann-json3-dev',
    opengl: 'libgl-dev',
    openssl: 'libssl-dev',
    pkgconfig: 'pkg-config',
    png: 'libpng-dev',
    protobuf: 'libprotobuf-dev protobuf-compiler',
    python3: 'python3-dev',
    qt5: 'qtbase5-dev',
    qt6: 'qt6-base-dev',
    sdl2: 'libsdl2-dev',
    spdlog: 'libspdlog-dev',
    sqlite3: 'libsqlite3-dev',
    tbb: 'libtbb-dev',
    x11: 'libx11-dev',
    xml2: 'libxml2-dev',
    'xml-2.0': 'libxml2-dev',
    'yaml-cpp': 'libyaml-cpp-dev',
    zlib: 'zlib1g-dev',
    zstd: 'libzstd-dev',
  }),
);

/** The start of a sentence that tells how to install a package on this machine, or else how to find its name. */
export function installCommand(given: string): string {
  const name = given.toLowerCase().replace(/^lib|[^\w+.-]/g, '');
  if (process.platform === 'darwin') return `Install what \`brew search ${name}\` finds`;
  if (!findProgram('apt-get') && findProgram('dnf')) return `Install what \`dnf search ${name} devel\` finds`;
  const known = DEBIAN.get(name);
  return known ? `Run \`sudo apt-get install ${known}\`` : `Install what \`apt-cache search ${name} dev\` finds`;
}
