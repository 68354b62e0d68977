"""What judges and researchers record about why a result came back."""
