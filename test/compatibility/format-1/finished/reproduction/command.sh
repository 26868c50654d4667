c++ repro.cpp -o /tmp/repro && /tmp/repro
