/* What starting a process costs. */
int main(void) { return 0; }
