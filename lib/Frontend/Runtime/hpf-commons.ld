/* COMMON blocks may exceed 2 GiB, so they follow the runtime's own variables,
   which its code reaches by 32-bit offsets. */
SECTIONS { .bss.commons : { *(COMMON) } } INSERT AFTER .bss;
