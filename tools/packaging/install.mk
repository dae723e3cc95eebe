# SPDX-License-Identifier: GPL-2.0-or-later
#
# make install, uninstall and deb.

PREFIX ?= /usr/local
SYSCONFDIR ?= $(if $(filter /usr,$(PREFIX)),,$(PREFIX))/etc
# Where systemd, udev and modprobe look.
SYSTEM_LIBDIR ?= $(PREFIX)/lib

PACKAGING := tools/packaging
DKMS_DIR = $(PREFIX)/src/kctf-$(VERSION)
MOUNT_UNIT := sys-kernel-ctf-types.mount
MODULE_SOURCES := Kbuild $(filter-out %.mod.c,$(shell find kmod -name '*.[ch]' -o -name Kbuild | sort))

# Each is MODE:SOURCE:DESTINATION. Text files get the prefix and version filled in.
BINARIES = 755:build/ctftool:$(PREFIX)/bin/ctftool
TEXTS = 644:build/ctftool.1:$(PREFIX)/share/man/man1/ctftool.1 \
	644:kmod/include/linux/kctf.h:$(PREFIX)/include/linux/kctf.h \
	644:tools/ctftool/completion.bash:$(PREFIX)/share/bash-completion/completions/ctftool \
	755:$(PACKAGING)/kctf-setup:$(PREFIX)/sbin/kctf-setup \
	644:build/kctf-setup.8:$(PREFIX)/share/man/man8/kctf-setup.8 \
	755:$(PACKAGING)/hook-add:$(SYSCONFDIR)/kernel/postinst.d/kctf \
	755:$(PACKAGING)/hook-add:$(SYSCONFDIR)/kernel/header_postinst.d/kctf \
	755:$(PACKAGING)/hook-remove:$(SYSCONFDIR)/kernel/prerm.d/kctf \
	644:$(PACKAGING)/$(MOUNT_UNIT):$(SYSTEM_LIBDIR)/systemd/system/$(MOUNT_UNIT) \
	644:$(PACKAGING)/udev.rules:$(SYSTEM_LIBDIR)/udev/rules.d/90-kctf.rules \
	644:$(PACKAGING)/modprobe.conf:$(SYSTEM_LIBDIR)/modprobe.d/kctf.conf \
	644:$(PACKAGING)/dkms.conf:$(DKMS_DIR)/dkms.conf \
	755:$(PACKAGING)/keep-symbols:$(DKMS_DIR)/keep-symbols \
	$(foreach file,$(MODULE_SOURCES),644:$(file):$(DKMS_DIR)/$(file))
UNIT_LINK = $(SYSTEM_LIBDIR)/systemd/system/sysinit.target.wants/$(MOUNT_UNIT)

field = $(word $1,$(subst :, ,$2))
destination = '$(DESTDIR)$(call field,3,$1)'
define newline


endef

.PHONY: install uninstall deb

build/ctftool.1: Documentation/ctftool.rst | need-manual
	@mkdir -p $(@D)
	$(call say,MAN,$@)rst2man --halt=warning $< $@

build/kctf-setup.8: Documentation/kctf-setup.rst | need-manual
	@mkdir -p $(@D)
	$(call say,MAN,$@)rst2man --halt=warning $< $@

install: build/ctftool build/ctftool.1 build/kctf-setup.8
	$(foreach file,$(BINARIES) $(TEXTS),@install -D -m $(call field,1,$(file)) \
		$(call field,2,$(file)) $(call destination,$(file))$(newline))
	@sed -i 's|@PREFIX@|$(PREFIX)|g; s|@VERSION@|$(VERSION)|g' \
		$(foreach file,$(TEXTS),$(call destination,$(file)))
	@install -d '$(DESTDIR)$(dir $(UNIT_LINK))'
	@ln -sf ../$(MOUNT_UNIT) '$(DESTDIR)$(UNIT_LINK)'
	@echo 'Installed under $(DESTDIR)$(PREFIX). As root, "kctf-setup add" builds the module and archives.'

# Only root can have generated anything, and only outside a staging directory.
uninstall:
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || [ ! -x '$(PREFIX)/sbin/kctf-setup' ] || \
		'$(PREFIX)/sbin/kctf-setup' remove
	@rm -f $(foreach file,$(BINARIES) $(TEXTS),$(call destination,$(file))) \
		'$(DESTDIR)$(UNIT_LINK)'
	@rm -rf '$(DESTDIR)$(DKMS_DIR)'

# Debian's tools want debian/ at the top, so they get a copy of the sources.
deb: need-deb
	rm -rf build/deb build/kctf_*.deb
	mkdir -p build/deb/kctf
	tar -c --exclude='*.o' --exclude='.*.cmd' --exclude='*.mod.c' \
		Makefile Kbuild README.md Documentation kmod tools | tar -x -C build/deb/kctf
	cp -r $(PACKAGING)/debian build/deb/kctf
	cd build/deb/kctf && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage -b -us -uc -d
	mv build/deb/kctf_*.deb build/
	@ls build/kctf_*.deb
