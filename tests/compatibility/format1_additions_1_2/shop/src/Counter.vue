<script>
export function bump() { return 2 }
</script>
