#include "half.cpp"
int main() { return half(-3) == -2 ? 0 : 1; }
