<template>
  <button @click="bump">{{ count }}</button>
</template>

<script setup lang="ts">
const STEP = 2

function bump(): void {
  count.value += STEP
}
</script>
