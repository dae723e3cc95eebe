// SPDX-License-Identifier: GPL-2.0-or-later
/* Two threads that are not the leader wait for kctf_judge's mutex. */

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static void *wait_for_mutex(void *unused)
{
	char byte;

	return (void *)read(open("/proc/kctf_judge", O_RDONLY), &byte, 1);
}

int main(void)
{
	pthread_t threads[2];

	pthread_create(&threads[0], NULL, wait_for_mutex, NULL);
	pthread_create(&threads[1], NULL, wait_for_mutex, NULL);
	return pause();
}
