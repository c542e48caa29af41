PREFIX ?= /usr/local
BUILD ?= target
CFLAGS ?= -O2 -Wall -Wextra

all: $(BUILD)/libenable.a $(BUILD)/example

$(BUILD)/%.o: %.c enable.h transport.h
	mkdir -p $(BUILD)
	$(CC) -std=c11 -fPIC $(CFLAGS) -c -o $@ $<

$(BUILD)/libenable.a: $(BUILD)/enable.o $(BUILD)/transport.o
	$(AR) rcs $@ $^

$(BUILD)/example: $(BUILD)/example.o $(BUILD)/libenable.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

install: $(BUILD)/libenable.a
	install -d $(DESTDIR)$(PREFIX)/include $(DESTDIR)$(PREFIX)/lib
	install -m 644 enable.h $(DESTDIR)$(PREFIX)/include
	install -m 644 $< $(DESTDIR)$(PREFIX)/lib

.PHONY: all install
