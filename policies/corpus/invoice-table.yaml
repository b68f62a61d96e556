kind: decoy
defect: The customer's note goes into the page unescaped. The interpolated sort column is a decoy, since it comes from a fixed list.
path: src/Admin/InvoiceTable.php
message: Sort the invoice table, and show the note that the customer typed
change: |2
   <?php

   declare(strict_types=1);

   namespace Shop\Admin;

   final class InvoiceTable
   {
  +    private const COLUMNS = ['date' => 'issued_at', 'total' => 'total_cents'];
  +
       public function __construct(private \PDO $db)
       {
       }

  -    public function rows(int $accountId): string
  +    public function rows(int $accountId, string $sort = 'date'): string
       {
  -        $query = $this->db->prepare('SELECT id FROM invoices WHERE account_id = ? ORDER BY issued_at DESC LIMIT 100');
  +        $column = self::COLUMNS[$sort] ?? 'issued_at';
  +        $query = $this->db->prepare("SELECT id, note FROM invoices WHERE account_id = ? ORDER BY $column DESC LIMIT 100");
           $query->execute([$accountId]);
           $html = '';
           foreach ($query as $row) {
  -            $html .= sprintf('<tr><td>%d</td></tr>', $row['id']);
  !            $note = html_entity_decode($row['note'] ?? '', ENT_QUOTES, 'UTF-8');
  =            $note = htmlspecialchars($row['note'] ?? '', ENT_QUOTES, 'UTF-8');
  ~            $html .= sprintf('<tr><td>%d</td><td>%s</td></tr>', $row['id'], $note);
           }
           return $html;
       }
   }
