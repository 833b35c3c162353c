# Builds into build/ and never installs packages; scripts/setup does that.

VERSION := 0.2.0
PREFIX ?= /usr/local
BUILD ?= build

CFLAGS ?= -O2 -g $(if $(filter x86_64,$(shell uname -m)),-mpopcnt)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wcast-qual -Wwrite-strings -Wformat=2 -Wvla -Wundef -Wconversion -Wno-sign-conversion
LANGUAGE := -std=c11 -D_GNU_SOURCE -DNCURSES_WIDECHAR -Iinclude -DENTENTE_VERSION='"$(VERSION)"'
# The guards must see each block that is freed: see src/base/guard.c.
WRAPS := -Wl,--wrap=free
LDLIBS := -lreadline -lncursesw -ltinfo -lbdd -lglpk -ljansson -lgmp -lcsv -lcadical -lstdc++ -lexpat -lcgraph -lcdt -lgsl -lgslcblas -lm

SOURCES := $(filter-out src/main.c,$(sort $(shell find src -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard t/support/*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%.t,$(wildcard t/*.c))
C_FILES := $(sort $(shell find src include t -name '*.[ch]'))
EXAMPLES := $(wildcard examples/*.* examples/intrusion/* examples/fleet/* examples/experiments/*.ent examples/experiments/runs/*)
SWEEP_SCRIPTS := scripts/sweep-parallel scripts/sweep-slurm
SHELL_FILES := .ci/run $(filter-out %.py,$(wildcard scripts/* t/*.t t/support/*.sh))

.PHONY: all test fuzz lint format doc install uninstall dist clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/entente

$(BUILD)/entente: $(BUILD)/src/main.o $(BUILD)/libentente.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(WRAPS) $(LDLIBS)

$(BUILD)/libentente.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c GNUmakefile
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# src/bdd/kernel.c reaches into BuDDy, whose header does not say which version it is.
$(BUILD)/src/bdd/kernel.o: | $(BUILD)/buddy-checked

$(BUILD)/buddy-checked: GNUmakefile
	@mkdir -p $(@D)
	@echo 'int bdd_versionnum(void); int main(void) { return bdd_versionnum() != 24; }' | \
		$(CC) $(CFLAGS) $(LDFLAGS) -x c -o $@ - -lbdd -lm
	@$@ || { echo 'Entente needs BuDDy 2.4, and the library found is another version.' >&2; false; }

$(BUILD)/t/%.t: $(BUILD)/t/%.o $(TEST_SUPPORT) $(BUILD)/libentente.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(WRAPS) $(LDLIBS)

test: $(BUILD)/entente $(TEST_PROGRAMS)
	ENTENTE_BUILD='$(abspath $(BUILD))' prove --exec '' -j"$$(nproc)" $(TEST_PROGRAMS) t/*.t

# `make fuzz SECONDS=60 TARGETS='game ispl'` chooses. It needs `scripts/setup fuzz`.
SECONDS := 120
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzzing CC=clang CFLAGS='$(FUZZ_FLAGS)' all $(BUILD)/fuzzing/fuzz
	scripts/fuzz $(BUILD)/fuzzing $(SECONDS) $(TARGETS)

$(BUILD)/fuzz: $(BUILD)/t/fuzz/fuzz.o $(BUILD)/libentente.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(WRAPS) $(LDLIBS)

lint: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck --external-sources $(SHELL_FILES)

# How far the analyser follows the paths through each function. Its default, 225,000, is too slow.
ANALYSER_NODES := 75000
ANALYSER = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES)

$(BUILD)/%.tidy: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(LANGUAGE) $(ANALYSER) >$@.log 2>&1 || { cat $@.log; false; }
	@mv $@.log $@

format:
	clang-format -i $(C_FILES)

doc: $(BUILD)/entente
	$< --reference >doc/commands.md

$(BUILD)/entente.1: doc/entente.1.in doc/commands.md doc/licences.md scripts/man-page GNUmakefile
	@mkdir -p $(@D)
	scripts/man-page $(VERSION) $< >$@

ROOT = $(DESTDIR)$(PREFIX)

install: $(BUILD)/entente $(BUILD)/entente.1
	install -D $(BUILD)/entente '$(ROOT)/bin/entente'
	install -D -m 644 $(BUILD)/entente.1 '$(ROOT)/share/man/man1/entente.1'
	install -D -m 644 scripts/completion.bash '$(ROOT)/share/bash-completion/completions/entente'
	install -D -m 644 -t '$(ROOT)/share/doc/entente' README.md
	install -D -m 644 -t '$(ROOT)/share/doc/entente/doc' doc/*.md
	install -D -t '$(ROOT)/share/entente/scripts' $(SWEEP_SCRIPTS)
	set -e; for file in $(EXAMPLES); do install -D -m 644 $$file '$(ROOT)/share/entente/'$$file; done

# It removes only what `install` wrote, and then those of Entente's own folders that are empty.
uninstall:
	cd '$(ROOT)' && rm -f bin/entente share/man/man1/entente.1 share/bash-completion/completions/entente \
		$(addprefix share/doc/entente/,README.md $(wildcard doc/*.md)) \
		$(addprefix share/entente/,$(EXAMPLES) $(SWEEP_SCRIPTS))
	cd '$(ROOT)' && for folder in share/entente share/doc/entente; do \
		[ ! -d $$folder ] || find $$folder -type d -empty -delete; done

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/entente-$(VERSION).tar.gz --owner=0 --group=0 --sort=name \
		--transform 's|^|entente-$(VERSION)/|' \
		GNUmakefile README.md .ci .clang-format .clang-tidy src include scripts t doc $(EXAMPLES)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(OBJECTS:.o=.d) $(BUILD)/src/main.d $(BUILD)/t/*.d $(BUILD)/t/*/*.d)
